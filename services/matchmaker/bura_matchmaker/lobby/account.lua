-- Returns an account's bookings, its invitations' codes, and the accounts that a block parts from it.
local account, MAX_LISTED = ARGV[1], 1000

local function ids_after(set, prefix)
  local ids = db.starting_with(set, account .. prefix, 'LIMIT', 0, MAX_LISTED)
  for index, entry in ipairs(ids) do
    ids[index] = db.id_in(entry)
  end
  return ids
end

local bookings = {}
for _, table_id in ipairs(ids_after(keys.seats, '|')) do
  table.insert(bookings, Bookings.stored(table_id) or nil)
end
return { bookings, ids_after(keys.involved, '|'), ids_after(keys.blocks, '|block|'), ids_after(keys.blocks, '|block-by|') }
