-- Returns bookings: one table's, an account's, or the last in a range of the listing.
local entries = { ARGV[2] }
if ARGV[1] == 'account' then
  entries = db.starting_with(keys.seats, ARGV[2] .. '|')
elseif ARGV[1] == 'listed' then
  entries = redis.call('ZRANGE', keys.listed, ARGV[2], ARGV[3], 'BYLEX', 'REV', 'LIMIT', 0, ARGV[4])
end
local found = {}
for index, entry in ipairs(entries) do
  found[index] = { entry, Bookings.stored(db.id_in(entry)) }
end
return found
