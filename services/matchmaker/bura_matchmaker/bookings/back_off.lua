-- The table replicas refused a table. Also cancels the booking named, unless its table is open.
Capacity.record_none_spare()
local booking = Bookings.load(ARGV[1])
if booking and not booking.secret_hash then
  Bookings.release(booking)
end
