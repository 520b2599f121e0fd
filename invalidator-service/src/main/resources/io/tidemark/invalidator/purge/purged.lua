#!lua flags=allow-oom
-- Records the oldest mark in the head, from where new instances replay the log.
local head = KEYS[1]
local opened, purged, trusted = ARGV[1], ARGV[2], ARGV[3]

if redis.call('HGET', head, 'opened') ~= opened then return 0 end
redis.call('HSET', head, 'purged', purged, 'trusted', trusted)
return 1
