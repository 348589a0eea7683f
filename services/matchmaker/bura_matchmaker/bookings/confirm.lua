-- A booked table exists: notify its players. CreateTable is repeated every hour, in case the
-- match's result is lost.
local table_id, secret_hash = unpack(ARGV)
local RECHECK_MS = 3600000
local booking = Bookings.load(table_id)
if booking then
  booking.secret_hash = secret_hash
  Bookings.save(booking)
  redis.call('ZADD', keys.checks, now + RECHECK_MS, table_id)
  redis.call('ZADD', keys.listed, 0, Bookings.listing_entry(booking))
  Bookings.notify_players(booking)
end
