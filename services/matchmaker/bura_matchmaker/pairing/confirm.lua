-- A booked table exists: notify its players. CreateTable is repeated every hour, in case the
-- match's result is lost.
local table_id, secret_hash = unpack(ARGV)
local RECHECK_MS = 3600000
local booking = load(bookings, table_id)
if booking then
  booking.secret_hash = secret_hash
  redis.call('HSET', bookings, table_id, cjson.encode(booking))
  redis.call('ZADD', attempts, now + RECHECK_MS, table_id)
  redis.call('ZADD', listed, 0, listing_entry(booking))
  for _, player in ipairs(booking.players) do
    notify(player.id)
  end
end
