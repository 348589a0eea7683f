-- Books a table for players who need no queue. Returns 'booked' and the booking, or a refusal.
local booking, max_tables = cjson.decode(ARGV[1]), tonumber(ARGV[2])
always_write()
if not stored_booking(booking.id) then
  local refusal = refusal_for(booking.players, max_tables)
  if refusal then
    return refusal
  end
  book(booking)
end
return { 'booked', stored_booking(booking.id) }
