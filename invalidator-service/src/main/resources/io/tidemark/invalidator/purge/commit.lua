#!lua flags=allow-oom
-- Ends a pass, if the bucket has seen all its steps and has nothing left to drain.
-- Returns a step_reply with the targets to drain; see BucketScripts.Verdict.
-- use formats
local state, pending = KEYS[1], KEYS[2]
local pass, step = tonumber(ARGV[1]), tonumber(ARGV[2])

local bucket = read_bucket(state)
if not bucket or bucket.pass ~= pass or bucket.step ~= step then return {0, 0, 0, 0, {}} end
local undrained = redis.call('HKEYS', pending)
if #undrained > 0 then return step_reply(2, bucket, undrained) end

if evicts_indexes() then bucket.trusted = 0 end
bucket.mark, bucket.pass = bucket.floor, 0
write_bucket(state, bucket)
return step_reply(1, bucket)
