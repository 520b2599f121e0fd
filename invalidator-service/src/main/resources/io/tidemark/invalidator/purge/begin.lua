#!lua flags=allow-oom
-- Begins a pass, superseding any other.
-- Returns {verdict, mark, trusted, {}}; see BucketScripts.Verdict.
-- use formats
local state = KEYS[1]
local pass, floor = tonumber(ARGV[1]), tonumber(ARGV[2])
local log_start, now, opened = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])

local bucket = read_bucket(state)
local overrun = bucket and bucket.mark >= opened and bucket.mark < log_start
if not bucket or bucket.mark < log_start then
  -- The log cannot tell us what to purge, so the bucket is reborn and all it holds is void.
  local born = math.max(now, bucket and bucket.floor or 0)
  bucket = {born = born, mark = born, floor = born, trusted = 1, pass = 0, step = 0}
  write_bucket(state, bucket)
end
if floor <= bucket.mark then return {overrun and 3 or 0, bucket.mark, bucket.trusted, {}} end

bucket.floor, bucket.pass, bucket.step = floor, pass, 0
write_bucket(state, bucket)
return {1, bucket.mark, bucket.trusted, {}}
