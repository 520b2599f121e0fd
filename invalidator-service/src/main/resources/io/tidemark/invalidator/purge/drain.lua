#!lua flags=allow-oom
-- Drains one page of a detached index. Returns how many entries it unlinked.
-- The threshold comes from the bucket, so a late or repeated page does no harm.
-- use formats
local pending, detached, live = KEYS[1], KEYS[2], KEYS[3] -- then the page's entries
local target = ARGV[1]

local threshold = tonumber(redis.call('HGET', pending, target))
if not threshold then return 0 end

local member_start = #pending - #'pending' + 1
local page, older, newer = {}, {}, {}
-- This loop is most of a purge's time, and Lua looks up a global, or a length, on every use.
local keys, call, sub, olds = KEYS, redis.pcall, string.sub, 0
for i = 4, #keys do
  local key = keys[i]
  page[i - 3] = sub(key, member_start)
  if parse_entry(call('GETRANGE', key, '0', '12')) < threshold then
    olds = olds + 1
    older[olds] = key
  else
    newer[#newer + 1] = page[i - 3]
  end
end

local unlinked = #older > 0 and redis.call('UNLINK', unpack(older)) or 0
if #newer > 0 then redis.call('SADD', live, unpack(newer)) end
if #page > 0 then redis.call('SREM', detached, unpack(page)) end
if redis.call('EXISTS', detached) == 0 then redis.call('HDEL', pending, target) end
return unlinked
