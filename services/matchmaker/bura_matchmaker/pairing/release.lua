-- A match is over: free its seats.
local table_id = ARGV[1]
redis.call('INCR', writes)
local booking = load(bookings, table_id)
if booking then
  for _, player in ipairs(booking.players) do
    redis.call('ZREM', seats, player.id .. '|' .. table_id)
  end
  redis.call('HDEL', bookings, table_id)
  redis.call('ZREM', checks, table_id)
end
