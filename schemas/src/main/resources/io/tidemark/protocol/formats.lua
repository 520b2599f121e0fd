-- The scripts' side of Frame, BucketState and Entry. A script takes this in with "-- use formats".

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
  if type(bytes) ~= 'string' or #bytes < 13 or bytes:byte(1) ~= 1 then return -1, 0 end
  return struct.unpack('>i8I4', bytes, 2)
end

local function read_entry(key)
  return parse_entry(redis.pcall('GETRANGE', key, '0', '12'))
end

local function entry_carries(key, target_bytes, target)
  local targets = redis.call('GETRANGE', key, '13', digits(12 + target_bytes))
  return targets:find(struct.pack('>H', #target) .. target, 1, true) ~= nil
end

-- Returns whether `owner` holds the lease, and whether anyone is waiting for it.
local function read_lease(key, owner)
  local value = redis.pcall('GET', key)
  return value == owner or value == owner .. '+', value == owner .. '+'
end

local function release_lease(key, owner, channel)
  local owned, awaited = read_lease(key, owner)
  if owned then redis.call('DEL', key) end
  if awaited then redis.call('PUBLISH', channel, key:match('}:l:(.*)')) end
end

-- The reply to a step of the purge; see BucketScripts.Reply.
local function step_reply(verdict, bucket, targets)
  return {verdict, bucket.mark, bucket.born, bucket.trusted, targets or {}}
end

-- These policies evict keys that have no TTL, so an index may go without its entries.
local function evicts_indexes()
  return redis.call('INFO', 'memory'):find('maxmemory_policy:allkeys', 1, true) ~= nil
end
