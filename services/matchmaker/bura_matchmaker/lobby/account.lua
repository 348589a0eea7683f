-- Returns the accounts that a block parts from one, as a line. Asked for 'all', also its bookings and invitations' codes.
local account, MAX_LISTED = ARGV[1], 1000

local function ids_after(set, prefix)
  local ids = db.starting_with(set, account .. prefix, 'LIMIT', 0, MAX_LISTED)
  for index, entry in ipairs(ids) do
    ids[index] = db.id_in(entry)
  end
  return ids
end

local blocks = table.concat(ids_after(keys.blocks, '|block|'), ' ')
  .. ' '
  .. table.concat(ids_after(keys.blocks, '|block-by|'), ' ')
if ARGV[2] ~= 'all' then
  return blocks
end
local bookings = {}
for _, table_id in ipairs(ids_after(keys.seats, '|')) do
  table.insert(bookings, Bookings.stored(table_id) or nil)
end
return { blocks, bookings, ids_after(keys.involved, '|') }
