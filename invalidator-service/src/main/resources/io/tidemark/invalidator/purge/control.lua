#!lua flags=allow-oom
-- Records an operator's request, for a time.
local request = KEYS[1]
local by, millis = ARGV[1], ARGV[2]

redis.call('SET', request, by, 'PX', millis)
return 0
