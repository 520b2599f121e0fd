#!lua flags=allow-oom
-- Unlinks an entry if one of its indexes does not list it. Returns 1 if it did.
local entry = KEYS[1] -- then its indexes
local member = ARGV[1]

for i = 2, #KEYS do
  if redis.call('SISMEMBER', KEYS[i], member) == 0 then return redis.call('UNLINK', entry) end
end
return 0
