-- A match is over: free its seats.
always_write()
local booking = load_booking(ARGV[1])
if booking then
  release(booking)
end
