#!lua flags=allow-oom
-- Removes a bucket of another layout, unless it belongs to a log newer than the caller knows of.
-- use formats
local state, pending = KEYS[1], KEYS[2]
local opened = tonumber(ARGV[1])

local bucket = read_bucket(state)
if bucket and bucket.born >= opened then return 0 end
return redis.call('UNLINK', state, pending)
