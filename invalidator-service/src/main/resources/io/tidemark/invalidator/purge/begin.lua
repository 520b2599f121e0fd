#!lua flags=allow-oom
-- Begins a pass, superseding any other.
-- Returns a step_reply; see BucketScripts.Verdict.
-- use formats
local state = KEYS[1]
local pass, floor = tonumber(ARGV[1]), tonumber(ARGV[2])
local log_start, now, opened = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])

local bucket = read_bucket(state)
local overrun = bucket and bucket.mark >= opened and bucket.mark < log_start
-- The bucket is reborn, and all it holds is void, if the log cannot tell us what to purge, or if
-- that is all it takes to trust its mark again.
if not bucket or bucket.mark < log_start or (bucket.trusted == 0 and not evicts_indexes()) then
  local born = math.max(now, bucket and bucket.floor or 0)
  bucket = {born = born, mark = born, floor = born, trusted = 1, pass = 0, step = 0}
  write_bucket(state, bucket)
end
if floor <= bucket.mark then return step_reply(overrun and 3 or 0, bucket) end

bucket.floor, bucket.pass, bucket.step = floor, pass, 0
write_bucket(state, bucket)
return step_reply(1, bucket)
