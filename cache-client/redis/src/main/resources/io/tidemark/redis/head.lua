#!lua flags=allow-oom
-- Returns Redis's clock, then the head's fields and values; the clock alone if there is no head.
-- It writes nothing, but does not say so: a replica then refuses it, and the caller looks for the
-- primary.
local head = KEYS[1]
local with_caches = ARGV[1] == '1'

local reply = {}
if with_caches then
  reply = redis.call('HGETALL', head)
else
  local fields = {'seq', 'vouched', 'opened', 'sourceLag', 'buckets', 'purged', 'trusted',
    'voided', 'swept'}
  for i, value in ipairs(redis.call('HMGET', head, unpack(fields))) do
    if value then
      reply[#reply + 1] = fields[i]
      reply[#reply + 1] = value
    end
  end
end
local time = redis.call('TIME')
table.insert(reply, 1, time[1] * 1000000 + time[2])
return reply
