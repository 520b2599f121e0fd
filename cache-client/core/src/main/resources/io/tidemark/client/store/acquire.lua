#!lua
-- Tries to take the lease on each key, and takes a second look at its entry.
-- Returns the bucket's state, then for each key: the milliseconds left of someone else's lease (0
-- if it is ours), and the entry if it is not the one that the caller has seen ('' otherwise).
local state = KEYS[1] -- then for each key: its entry, its lease
local owner, millis = ARGV[1], ARGV[2] -- then for each key: the last four bytes seen

local reply = {redis.call('GET', state) or ''}
for i = 1, #ARGV - 2 do
  local entry, lease = KEYS[2 * i], KEYS[2 * i + 1]
  local left = 0
  local holder = redis.call('SET', lease, owner, 'NX', 'GET', 'PX', millis)
  if holder and holder:sub(1, #owner) ~= owner then
    left = math.max(redis.call('PTTL', lease), 1)
    if holder:sub(-1) ~= '+' then redis.call('SET', lease, holder .. '+', 'KEEPTTL') end
  end
  local tail = redis.pcall('GETRANGE', entry, '-4', '-1')
  local changed = type(tail) == 'string' and tail ~= '' and tail ~= ARGV[2 + i]
  reply[2 * i], reply[2 * i + 1] = left, changed and redis.call('GET', entry) or ''
end
return reply
