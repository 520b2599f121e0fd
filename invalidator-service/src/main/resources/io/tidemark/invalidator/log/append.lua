#!lua flags=allow-oom
-- Appends a frame, or opens a new log, if one source's checkpoint is the one expected.
-- Returns {result, seq, the source's vouched, its checkpoint}, as they stand afterwards. The result
-- is 0 if it wrote nothing, 1 if it wrote, 2 if it also voided everything for want of room for
-- caches, 3 if it did so because the source's lag has risen, and 4 if an event asked for that.
-- use formats
local head, log, sources = KEYS[1], KEYS[2], KEYS[3]
local source, expected, checkpoint, body = ARGV[1], ARGV[2], ARGV[3], ARGV[4] -- '' expects none
local vouch, opening = tonumber(ARGV[5]), ARGV[6] == '1'
local newest_seen = tonumber(ARGV[7]) -- keeps seq rising if the log is lost and the clock set back
local max_bytes, channel = tonumber(ARGV[8]), ARGV[9]
local my_buckets, my_lag, my_sources = ARGV[10], tonumber(ARGV[11]), ARGV[12] -- names, with spaces
local everything = ARGV[13] == '1' -- whether the frame names the whole namespace
local FIRST_CACHE = 14 -- from here on: the whole caches that the frame names

local MAX_CACHES = 4096
local RECORD_OVERHEAD = 24
local KEPT_BEHIND_PURGE = 600e6 -- ten minutes, for instances that were cut off
local SETTING_LAPSES, OUTAGE = 5e6, 1e6

local previous, vouched, opened, lag, buckets, bytes, purged, trusted, caches, voided, swept =
  unpack(redis.call('HMGET', head, 'seq', 'vouched', 'opened', 'sourceLag', 'buckets', 'bytes',
    'purged', 'trusted', 'caches', 'voided', 'swept'))
if not previous then redis.call('UNLINK', sources) end
previous, vouched, lag = tonumber(previous or 0), tonumber(vouched or 0), tonumber(lag or 0)
local found, packed = unpack(redis.call('HMGET', sources, 'checkpoint:' .. source, 'times'))
local times = packed and cmsgpack.unpack(packed)
  or {vouched = {}, wanted = {}, lag = 0, buckets = 0, called = 0, clock = 0}

local time = redis.call('TIME')
local seq = math.max(time[1] * 1000000 + time[2], previous + 1, newest_seen + 1)

-- Replicas disagree during a deploy. A setting stays for as long as one of them asks for it.
-- That is timed by a clock that stops while nobody calls, since then none of them could have asked.
local now = times.clock + math.max(0, math.min(seq - times.called, OUTAGE))
times.clock, times.called = now, seq
for name in my_sources:gmatch('%S+') do times.wanted[name] = now end
if my_lag == lag then times.lag = now end
if my_buckets == buckets then times.buckets = now end
if (found or '') ~= expected then
  if packed then redis.call('HSET', sources, 'times', cmsgpack.pack(times)) end
  return {0, previous, times.vouched[source] or 0, found or ''}
end

local result = 1
if opening then
  redis.call('UNLINK', log)
  previous, vouched, bytes, purged, trusted, swept = seq, 0, 0, 0, '1', 0
  times.vouched[source] = 0
elseif my_lag > lag then
  result = 3 -- Entries were stamped on the strength of the smaller one.
elseif everything then
  result = 4
elseif #ARGV >= FIRST_CACHE and tonumber(caches) >= MAX_CACHES then
  result = 2 -- This is how the record of caches stays bounded.
end
local voids_all = opening or result > 1
if voids_all then opened = digits(seq) end
if my_lag > lag or now - times.lag > SETTING_LAPSES then lag, times.lag = my_lag, now end
if not buckets or now - times.buckets > SETTING_LAPSES then
  buckets, times.buckets, voided = my_buckets, now, digits(seq)
end

local vouches_anew = vouch > (times.vouched[source] or 0)
times.vouched[source] = math.max(times.vouched[source] or 0, vouch)
local slowest, lapsed = math.huge, {}
for name, at in pairs(times.wanted) do
  if now - at > SETTING_LAPSES then
    times.wanted[name], times.vouched[name] = nil, nil
    lapsed[#lapsed + 1] = 'checkpoint:' .. name
  else
    slowest = math.min(slowest, times.vouched[name] or 0)
  end
end
vouched = math.max(vouched, slowest)

local frame = pack_frame(seq, previous, vouched, tonumber(opened), lag, body)
-- A script does not roll back, so the write that can fail comes first.
redis.call('XADD', log, digits(seq) .. '-0', 'f', frame)
bytes = bytes + #frame + RECORD_OVERHEAD

if voids_all then
  redis.call('UNLINK', head)
  caches, voided = 0, opened
end
for i = FIRST_CACHE, #ARGV do
  voided = digits(seq)
  caches = caches + redis.call('HSET', head, ARGV[i], voided)
end

if bytes > max_bytes or vouches_anew then
  local needed_from = purged - KEPT_BEHIND_PURGE
  local budget = 256 * 1024 -- what is left over goes with the next append
  while budget > 0 do
    local oldest = redis.call('XRANGE', log, '-', '+', 'COUNT', '1')[1]
    local oldest_seq, size = tonumber(oldest[1]:match('%d+')), #oldest[2][2] + RECORD_OVERHEAD
    if oldest_seq == seq then bytes = size end -- corrects the count if the stream was evicted
    if oldest_seq == seq or (bytes <= max_bytes and oldest_seq >= needed_from) then break end
    redis.call('XDEL', log, oldest[1])
    bytes, budget = bytes - size, budget - size - 2048
  end
end

redis.call('HSET', head, 'seq', digits(seq), 'vouched', digits(vouched), 'opened', opened,
  'sourceLag', digits(lag), 'buckets', buckets, 'bytes', digits(bytes), 'purged', purged,
  'trusted', trusted, 'caches', caches, 'voided', voided, 'swept', swept)
redis.call('HSET', sources, 'checkpoint:' .. source, checkpoint, 'times', cmsgpack.pack(times))
if #lapsed > 0 then redis.call('HDEL', sources, unpack(lapsed)) end
redis.call('PUBLISH', channel, frame)
return {result, seq, times.vouched[source], checkpoint}
