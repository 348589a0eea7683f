-- Returns an account's bookings, its invitations' codes, and the accounts that a block parts from it.
local account, MAX_LISTED = ARGV[1], 1000

local function ids_after(set, prefix)
  local ids = starting_with(set, account .. prefix, 'LIMIT', 0, MAX_LISTED)
  for index, entry in ipairs(ids) do
    ids[index] = id_in(entry)
  end
  return ids
end

local bookings = {}
for _, table_id in ipairs(ids_after(seats, '|')) do
  table.insert(bookings, stored_booking(table_id) or nil)
end
return { bookings, ids_after(involved, '|'), ids_after(relations, '|block|'), ids_after(relations, '|block-by|') }
