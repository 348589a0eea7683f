-- Returns an account's bookings.
local found = {}
for index, seat in ipairs(starting_with(seats, ARGV[1] .. '|')) do
  found[index] = redis.call('HGET', bookings, string.match(seat, '[^|]*$'))
end
return found
