#!lua
-- Writes entries of one bucket with their index memberships, and gives up their leases.
-- Returns how many it wrote. A full Redis refuses the whole script, so none is half written.
-- use formats
local state = KEYS[1] -- then for each entry: its key, its lease, its indexes
local owner, channel = ARGV[1], ARGV[2] -- then for each: bytes, TTL, number of indexes

local bucket = read_bucket(state)
local member_start = #state - #'state' + 1
local written, k = 0, 2
for a = 3, #ARGV, 3 do
  local entry, lease = KEYS[k], KEYS[k + 1]
  local bytes, ttl, indexes = ARGV[a], ARGV[a + 1], tonumber(ARGV[a + 2])
  -- A pass that has begun may already have looked for this entry, and will not look again.
  if bucket and parse_entry(bytes) >= bucket.floor then
    local member = entry:sub(member_start)
    for i = 1, indexes do redis.call('SADD', KEYS[k + 1 + i], member) end
    redis.call('SET', entry, bytes, 'PX', ttl)
    written = written + 1
  end
  release_lease(lease, owner, channel)
  k = k + 2 + indexes
end
return written
