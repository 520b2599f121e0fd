#!lua
-- Tries to take the lease on each key, and takes a second look at its entry.
-- Returns nothing if there is no such bucket. Otherwise, for each key: the milliseconds left of
-- someone else's lease (0 if it is ours), and 1 if there is an entry that the caller has not seen.
-- The caller fetches that, since a script would take many times as long over a large value.
local state = KEYS[1] -- then each key's entry; then each key's lease
local millis = ARGV[1] -- then for each key: who asks, and the last four bytes seen
local count = (#KEYS - 1) / 2

local reply = {}
if redis.call('EXISTS', state) == 0 then return reply end
local any_entry = redis.call('EXISTS', unpack(KEYS, 2, count + 1)) > 0
for i = 1, count do
  local entry, lease, owner, seen = KEYS[1 + i], KEYS[1 + count + i], ARGV[2 * i], ARGV[2 * i + 1]
  local left = 0
  local holder = redis.call('SET', lease, owner, 'NX', 'GET', 'PX', millis)
  if holder and holder:sub(1, #owner) ~= owner then
    left = math.max(redis.call('PTTL', lease), 1)
    if holder:sub(-1) ~= '+' then redis.call('SET', lease, holder .. '+', 'KEEPTTL') end
  end
  local tail = any_entry and redis.pcall('GETRANGE', entry, '-4', '-1')
  local changed = type(tail) == 'string' and tail ~= '' and tail ~= seen
  reply[2 * i - 1], reply[2 * i] = left, changed and 1 or 0
end
return reply
