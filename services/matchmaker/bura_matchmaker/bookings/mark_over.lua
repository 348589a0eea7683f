-- A match is over, though its result has yet to arrive and release the booking.
local booking = Bookings.load(ARGV[1])
if booking then
  booking.is_over = true
  Bookings.save(booking)
  Bookings.announce_end(booking)
end
