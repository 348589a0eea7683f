-- Books a table for players who need no queue. Returns 'booked' and the booking, or an objection.
local booking, most_tables = cjson.decode(ARGV[1]), tonumber(ARGV[2])
always_write()
if redis.call('HEXISTS', bookings, booking.id) == 0 then
  local objection = objection_to(booking.players, most_tables)
  if objection then
    return objection
  end
  book(booking)
end
return { 'booked', redis.call('HGET', bookings, booking.id) }
