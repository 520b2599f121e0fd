#!lua flags=allow-oom
-- Extends each lease in KEYS that is still ours or, for 0 ms, gives it up.
-- use formats
local owner, millis, channel = ARGV[1], ARGV[2], ARGV[3]

for _, lease in ipairs(KEYS) do
  if millis == '0' then
    release_lease(lease, owner, channel)
  elseif read_lease(lease, owner) then
    redis.call('PEXPIRE', lease, millis)
  end
end
return 0
