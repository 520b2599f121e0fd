#!lua flags=allow-oom
-- Unlinks the entries stamped before their threshold or the bucket's birth. Returns how many.
-- use formats
local state = KEYS[1] -- then the entries; ARGV has a threshold for each

local bucket = read_bucket(state)
local born = bucket and bucket.born or 0
local void = {}
for i = 2, #KEYS do
  if read_entry(KEYS[i]) < math.max(born, tonumber(ARGV[i - 1])) then void[#void + 1] = KEYS[i] end
end
return #void > 0 and redis.call('UNLINK', unpack(void)) or 0
