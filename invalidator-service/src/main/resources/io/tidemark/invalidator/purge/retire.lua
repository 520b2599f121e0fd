#!lua flags=allow-oom
-- Removes a bucket of another layout, unless it has been in use since the caller read the head.
-- use formats
local state, pending = KEYS[1], KEYS[2]
local seq = tonumber(ARGV[1])

local bucket = read_bucket(state)
if bucket and bucket.floor >= seq then return 0 end
return redis.call('UNLINK', state, pending)
