#!lua flags=allow-oom
-- Takes, renews or (for 0 ms) gives up the lease. Returns 0 if someone else holds it.
local lease = KEYS[1]
local owner, millis = ARGV[1], ARGV[2]

if (redis.call('GET', lease) or owner) ~= owner then return 0 end
if millis == '0' then
  redis.call('DEL', lease)
else
  redis.call('SET', lease, owner, 'PX', millis)
end
return 1
