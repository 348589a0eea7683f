-- Books a table for players who need no queue. Returns 'booked' and the booking, or a refusal.
local booking, max_tables = cjson.decode(ARGV[1]), tonumber(ARGV[2])
db.always_write()
if not Bookings.stored(booking.id) then
  local refusal = Capacity.refusal_for(booking.players, max_tables) or Seating.book(booking)
  if refusal then
    return refusal
  end
end
return { 'booked', Bookings.stored(booking.id) }
