-- Returns those of the accounts after the first that it may see to be online.
local found = {}
for index = 2, Blocks.are_known() and #ARGV or 0 do
  if Presence.is_online(ARGV[index]) and not Blocks.either_way(ARGV[1], ARGV[index]) then
    table.insert(found, ARGV[index])
  end
end
return found
