#!lua flags=allow-oom
-- Records a complete sweep in the head.
local head = KEYS[1]
local opened, swept = ARGV[1], ARGV[2]

if redis.call('HGET', head, 'opened') ~= opened then return 0 end
return redis.call('HSET', head, 'swept', swept)
