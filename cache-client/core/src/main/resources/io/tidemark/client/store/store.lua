#!lua
-- Writes entries of one bucket with their index memberships, and gives up their leases.
-- Returns the places of those refused. A full Redis refuses the whole script, so none is half written.
-- use formats
local state = KEYS[1] -- then each entry's lease; then for each entry: its key, its indexes
local channel = ARGV[1] -- then for each entry: the lease's owner, bytes, TTL, number of indexes
local count = (#ARGV - 1) / 4

local bucket = read_bucket(state)
local member_start = #state - #'state' + 1
local refused, leases, owners, k = {}, {}, {}, count + 2
for i = 1, count do
  local entry, bytes, ttl, indexes = KEYS[k], ARGV[4 * i - 1], ARGV[4 * i], tonumber(ARGV[4 * i + 1])
  leases[i], owners[i] = KEYS[1 + i], ARGV[4 * i - 2]
  -- A pass that has begun may already have looked for this entry, and will not look again.
  if bucket and parse_entry(bytes) >= bucket.floor then
    local member = entry:sub(member_start)
    for index = 1, indexes do redis.call('SADD', KEYS[k + index], member) end
    redis.call('SET', entry, bytes, 'PX', ttl)
  else
    refused[#refused + 1] = i
  end
  k = k + 1 + indexes
end
release_leases(leases, owners, channel)
return refused
