-- Books a table for players who need no queue. Returns 'booked' and the booking, or a refusal.
local booking, max_tables = cjson.decode(ARGV[1]), tonumber(ARGV[2])
always_write()
if redis.call('HEXISTS', bookings, booking.id) == 0 then
  local refusal = refusal_for(booking.players, max_tables)
  if refusal then
    return refusal
  end
  book(booking)
end
return { 'booked', redis.call('HGET', bookings, booking.id) }
