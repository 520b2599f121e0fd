#!lua flags=allow-oom
-- Appends a frame, or opens a new log, if the head's checkpoint is the one expected.
-- Returns {result, seq, vouched, checkpoint}, as the head stands afterwards. The result is 0 if it
-- wrote nothing, 1 if it wrote, and 2 if it also voided everything for want of room for caches.
-- use formats
local head, log = KEYS[1], KEYS[2]
local expected, checkpoint, body = ARGV[1], ARGV[2], ARGV[3] -- '' expects no log
local vouch = tonumber(ARGV[4])
local newest_seen = tonumber(ARGV[5]) -- keeps seq rising if the log is lost and the clock set back
local new_buckets = tonumber(ARGV[6]) -- 0 unless this opens a log
local max_bytes = tonumber(ARGV[7])
local channel = ARGV[8]
local FIRST_CACHE = 9 -- from here on: the whole caches that the frame names

local MAX_CACHES = 4096
local RECORD_OVERHEAD = 24
local KEPT_BEHIND_PURGE = 600e6 -- ten minutes, for instances that were cut off

local found, previous, vouched, opened, buckets, bytes, purged, trusted, caches, cache_wide =
  unpack(redis.call('HMGET', head, 'checkpoint', 'seq', 'vouched', 'opened', 'buckets', 'bytes',
    'purged', 'trusted', 'caches', 'cacheWide'))
previous, vouched = tonumber(previous or 0), tonumber(vouched or 0)
if (found or '') ~= expected then return {0, previous, vouched, found or ''} end

local time = redis.call('TIME')
local seq = math.max(time[1] * 1000000 + time[2], previous + 1, newest_seen + 1)
local named_caches = #ARGV - FIRST_CACHE + 1

if new_buckets > 0 then
  redis.call('UNLINK', log)
  previous, vouched, buckets, bytes, purged, trusted = seq, 0, new_buckets, 0, 0, '1'
end
-- Voiding everything is also how the record of caches stays bounded.
local voids_all = new_buckets > 0 or (named_caches > 0 and tonumber(caches) >= MAX_CACHES)
if voids_all then opened = digits(seq) end

local vouches = vouch > vouched
vouched = math.max(vouched, vouch)
local frame = pack_frame(seq, previous, vouched, tonumber(opened), body)
-- A script does not roll back, so the write that can fail comes first.
redis.call('XADD', log, digits(seq) .. '-0', 'f', frame)
bytes = bytes + #frame + RECORD_OVERHEAD

if voids_all then
  redis.call('UNLINK', head)
  caches, cache_wide = 0, opened
end
for i = FIRST_CACHE, #ARGV do
  cache_wide = digits(seq)
  caches = caches + redis.call('HSET', head, ARGV[i], cache_wide)
end

if bytes > max_bytes or vouches then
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

redis.call('HSET', head, 'checkpoint', checkpoint, 'seq', digits(seq), 'vouched', digits(vouched),
  'opened', opened, 'buckets', buckets, 'bytes', digits(bytes), 'purged', purged,
  'trusted', trusted, 'caches', caches, 'cacheWide', cache_wide)
redis.call('PUBLISH', channel, frame)
return {voids_all and new_buckets == 0 and 2 or 1, seq, vouched, checkpoint}
