#!lua flags=allow-oom
-- Drops the members of one page whose entry is gone or no longer carries the index's target.
-- Returns how many it dropped.
-- use formats
local index = KEYS[1] -- then the page's entries
local target = ARGV[1]

local member_start = #index - #target - #'i:' + 1
local budget = 512 * 1024 -- past this, members wait until their entry is gone
local dead = {}
for i = 2, #KEYS do
  local stamp, target_bytes = read_entry(KEYS[i])
  budget = budget - target_bytes
  if stamp < 0 or (budget > 0 and not entry_carries(KEYS[i], target_bytes, target)) then
    dead[#dead + 1] = KEYS[i]:sub(member_start)
  end
end
return #dead > 0 and redis.call('SREM', index, unpack(dead)) or 0
