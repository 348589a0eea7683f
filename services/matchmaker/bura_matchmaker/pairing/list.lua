-- Returns bookings: one table's, an account's, or those in a range of the listing, last first.
local places = { ARGV[2] }
if ARGV[1] == 'account' then
  places = starting_with(seats, ARGV[2] .. '|')
elseif ARGV[1] == 'listed' then
  places = redis.call('ZRANGE', listed, ARGV[2], ARGV[3], 'BYLEX', 'REV', 'LIMIT', 0, ARGV[4])
end
local found = {}
for index, place in ipairs(places) do
  found[index] = { place, redis.call('HGET', bookings, last_part(place)) }
end
return found
