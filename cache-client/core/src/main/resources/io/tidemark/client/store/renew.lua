#!lua flags=allow-oom
-- Extends each lease in KEYS that is still ours or, for 0 ms, gives it up.
-- use formats
local owner, millis, channel = ARGV[1], ARGV[2], ARGV[3]

if millis == '0' then
  local owners = {}
  for i = 1, #KEYS do owners[i] = owner end
  release_leases(KEYS, owners, channel)
else
  for i, value in ipairs(redis.call('MGET', unpack(KEYS))) do
    if parse_lease(value, owner) then redis.call('PEXPIRE', KEYS[i], millis) end
  end
end
return 0
