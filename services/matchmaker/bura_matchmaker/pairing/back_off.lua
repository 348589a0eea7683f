-- The table replicas refused a table. Also cancels the booking named, unless its table is open.
record_no_spare_capacity()
local booking = load_booking(ARGV[1])
if booking and not booking.secret_hash then
  release(booking)
end
