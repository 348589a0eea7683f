-- The tables are too busy for another: book none for a moment, and drop this one if it is not open.
-- It lasts past the next try at a refused booking, so that no crowd of tickets slips in between.
local FULL_MS = 2 * OPENING_LEASE_MS
redis.call('HSET', state, 'full_until', now + FULL_MS)
local booking = load(bookings, ARGV[1])
if booking and not booking.secret_hash then
  release(booking)
end
