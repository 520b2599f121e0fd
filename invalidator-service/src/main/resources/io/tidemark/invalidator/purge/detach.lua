#!lua flags=allow-oom
-- Detaches the indexes of a batch of targets, and unlinks the entries that it names by key.
-- Returns a step_reply with the targets to drain; see BucketScripts.Verdict.
-- use formats
local state, pending = KEYS[1], KEYS[2]
-- Then come `count` indexes, their `count` detached names, any number of entries, and the indexes
-- of the caches whose keys are taken to have none.
local pass, step, count = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local thresholds = ARGV[4] -- eight bytes for each index, then for each entry

local bucket = read_bucket(state)
if not bucket or bucket.pass ~= pass or bucket.step ~= step then return {0, 0, 0, 0, {}} end
-- A drain puts newer entries back in the live index, and must do so before that is detached again.
local undrained = redis.call('HKEYS', pending)
if #undrained > 0 then return step_reply(2, bucket, undrained) end

local function threshold(i)
  return (struct.unpack('>i8', thresholds, 8 * i - 7))
end

local target_start = #state - #'state' + #'i:' + 1
local entries = #thresholds / 8 - count

local built_on = {}
for i = 3 + 2 * count + entries, #KEYS do
  if redis.call('EXISTS', KEYS[i]) == 1 then built_on[#built_on + 1] = KEYS[i]:sub(target_start) end
end
if #built_on > 0 then return step_reply(4, bucket, built_on) end

local detached = {}
-- Most targets have no index in a given bucket, so ask about many at once.
for first = 1, count, 16 do
  local last = math.min(first + 15, count)
  if redis.call('EXISTS', unpack(KEYS, 2 + first, 2 + last)) > 0 then
    for i = first, last do
      local index = KEYS[2 + i]
      if redis.call('EXISTS', index) == 1 then
        detached[#detached + 1] = index:sub(target_start)
        redis.call('HSET', pending, detached[#detached], digits(threshold(i)))
        redis.call('RENAME', index, KEYS[2 + count + i])
      end
    end
  end
end

for first = count + 1, count + entries, 16 do
  local last = math.min(first + 15, count + entries)
  if redis.call('EXISTS', unpack(KEYS, 2 + count + first, 2 + count + last)) > 0 then
    for i = first, last do
      local entry = KEYS[2 + count + i]
      local stamp = read_entry(entry)
      if stamp >= 0 and stamp < threshold(i) then redis.call('UNLINK', entry) end
    end
  end
end

bucket.step = step + 1
write_bucket(state, bucket)
return step_reply(1, bucket, detached)
