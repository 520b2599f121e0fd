-- The scripts' side of Frame, BucketState and Entry. A script takes this in with "-- use formats".

local type, byte, unpack_bytes = type, string.byte, struct.unpack

-- Lua would print a time in microseconds as 1.8e+15.
local function digits(number)
  return string.format('%d', number)
end

local function pack_frame(seq, previous, vouched, opened, source_lag, body)
  return struct.pack('>Bi8i8i8i8i8', 1, seq, previous, vouched, opened, source_lag) .. body
end

-- Returns nil for a bucket that is absent, or whose state is not one that we wrote.
local function read_bucket(key)
  local bytes = redis.pcall('GET', key)
  if type(bytes) ~= 'string' or #bytes ~= 38 or bytes:byte(1) ~= 1 then return nil end
  local _, born, mark, floor, trusted, pass, step = struct.unpack('>Bi8i8i8Bi8i4', bytes)
  return {born = born, mark = mark, floor = floor, trusted = trusted, pass = pass, step = step}
end

local function write_bucket(key, b)
  redis.call('SET', key,
    struct.pack('>Bi8i8i8Bi8i4', 1, b.born, b.mark, b.floor, b.trusted, b.pass, b.step))
end

-- Returns an entry's stamp and the size of its targets. For anything but an entry, the stamp is -1:
-- older than every threshold.
local function parse_entry(bytes)
  if type(bytes) ~= 'string' or #bytes < 13 or byte(bytes) ~= 1 then return -1, 0 end
  return unpack_bytes('>i8I4', bytes, 2)
end

local function read_entry(key)
  return parse_entry(redis.pcall('GETRANGE', key, '0', '12'))
end

local function entry_carries(key, target_bytes, target)
  local targets = redis.call('GETRANGE', key, '13', digits(12 + target_bytes))
  return targets:find(struct.pack('>H', #target) .. target, 1, true) ~= nil
end

-- Returns whether `owner` holds the lease, and whether anyone is waiting for it.
local function parse_lease(value, owner)
  if value == owner then return true, false end
  local awaited = value == owner .. '+'
  return awaited, awaited
end

local function release_leases(keys, owners, channel)
  local owned = {}
  for i, value in ipairs(redis.call('MGET', unpack(keys))) do
    local ours, awaited = parse_lease(value, owners[i])
    if ours then owned[#owned + 1] = keys[i] end
    if awaited then redis.call('PUBLISH', channel, keys[i]:match('}:l:(.*)')) end
  end
  if #owned > 0 then redis.call('DEL', unpack(owned)) end
end

-- The reply to a step of the purge; see BucketScripts.Reply.
local function step_reply(verdict, bucket, targets)
  return {verdict, bucket.mark, bucket.born, bucket.trusted, targets or {}}
end

-- These policies evict keys that have no TTL, so an index may go without its entries.
local function evicts_indexes()
  return redis.call('INFO', 'memory'):find('maxmemory_policy:allkeys', 1, true) ~= nil
end
