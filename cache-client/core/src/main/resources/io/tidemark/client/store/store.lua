#!lua
-- Writes entries of one bucket with their index memberships, and gives up their leases.
-- Returns the places of those refused. A full Redis refuses the whole script, so none is half written.
-- use formats
local keys, argv, call = KEYS, ARGV, redis.call -- Lua looks up a global on every use
local state = keys[1] -- then each entry's lease; then for each entry: its key, its indexes
local channel = argv[1] -- then for each entry: the lease's owner, bytes, TTL, number of indexes
local count = (#argv - 1) / 4

local bucket = read_bucket(state)
local member_start = #state - #'state' + 1
local refused, owners, k = {}, {}, count + 2
for i = 1, count do
  local entry, bytes, ttl, last = keys[k], argv[4 * i - 1], argv[4 * i], k + argv[4 * i + 1]
  owners[i] = argv[4 * i - 2]
  -- A pass that has begun may already have looked for this entry, and will not look again.
  if bucket and parse_entry(bytes) >= bucket.floor then
    local member = entry:sub(member_start)
    for index = k + 1, last do call('SADD', keys[index], member) end
    call('SET', entry, bytes, 'PX', ttl)
  else
    refused[#refused + 1] = i
  end
  k = last + 1
end
release_leases({unpack(keys, 2, count + 1)}, owners, channel)
return refused
