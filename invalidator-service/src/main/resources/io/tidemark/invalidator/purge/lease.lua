#!lua flags=allow-oom
-- Takes, renews or (for 0 ms) gives up the lease. Returns 0 if someone else holds it, or if an
-- operator has paused the work.
local lease, paused = KEYS[1], KEYS[2]
local owner, millis = ARGV[1], ARGV[2]

if (redis.call('GET', lease) or owner) ~= owner then return 0 end
if millis == '0' then
  redis.call('DEL', lease)
elseif redis.call('EXISTS', paused) == 1 then
  return 0
else
  redis.call('SET', lease, owner, 'PX', millis)
end
return 1
