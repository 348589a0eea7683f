-- A booked table exists: notify its players. CreateTable is repeated every hour, in case the
-- match's result is lost.
local table_id, secret_hash = unpack(ARGV)
local RECHECK_MS = 3600000
local booking = load_booking(table_id)
if booking then
  local partition = partition_for(booking.terms)
  booking.secret_hash = secret_hash
  redis.call('HSET', partition.bookings, table_id, cjson.encode(booking))
  redis.call('ZADD', partition.attempts, now + RECHECK_MS, table_id)
  redis.call('ZADD', partition.listed, 0, listing_entry(booking))
  for _, player in ipairs(booking.players) do
    notify(player.id)
  end
end
