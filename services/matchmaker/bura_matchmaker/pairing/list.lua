-- Returns bookings: one table's, an account's, or those in a range of the listing, last first.
local entries = { ARGV[2] }
if ARGV[1] == 'account' then
  entries = starting_with(seats, ARGV[2] .. '|')
elseif ARGV[1] == 'listed' then
  entries = redis.call('ZRANGE', listed, ARGV[2], ARGV[3], 'BYLEX', 'REV', 'LIMIT', 0, ARGV[4])
end
local found = {}
for index, entry in ipairs(entries) do
  found[index] = { entry, redis.call('HGET', bookings, id_in(entry)) }
end
return found
