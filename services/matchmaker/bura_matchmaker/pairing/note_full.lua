-- The tables are too busy for another: book none for a moment, and drop this one if it is not open.
local FULL_MS = 1000
redis.call('HSET', state, 'full_until', now + FULL_MS)
local booking = load(bookings, ARGV[1])
if booking and not booking.secret_hash then
  release(booking)
end
