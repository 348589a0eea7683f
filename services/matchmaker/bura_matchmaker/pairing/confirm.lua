-- A booked table exists: tell its players. It is checked again now and then, in case its result
-- is ever lost.
local table_id, secret_hash = unpack(ARGV)
local RECHECK_MS = 3600000
local booking = load(bookings, table_id)
if booking then
  booking.secret_hash = secret_hash
  redis.call('HSET', bookings, table_id, cjson.encode(booking))
  redis.call('ZADD', checks, now + RECHECK_MS, table_id)
  redis.call('ZADD', listed, 0, listed_place(booking))
  for _, player in ipairs(booking.players) do
    wake(player.id)
  end
end
