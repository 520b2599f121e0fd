#!lua flags=allow-oom
-- Records the oldest mark in the head, from where new instances replay the log; and the newest
-- birth, which has left entries for the sweep.
local head = KEYS[1]
local opened, purged, trusted, born = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local current, voided = unpack(redis.call('HMGET', head, 'opened', 'voided'))
if current ~= opened then return 0 end
if tonumber(born) > tonumber(voided) then voided = born end
redis.call('HSET', head, 'purged', purged, 'trusted', trusted, 'voided', voided)
return 1
