-- Returns the time, a booking, and the strikes of each of its players if the queue paired them.
local booking, rows = Bookings.load(ARGV[1]), {}
for _, player in ipairs(booking and booking.is_pairing and booking.players or {}) do
  rows[#rows + 1] = player.id ~= '' and { player.id, redis.call('HGET', keys.strikes, player.id) or '' } or nil
end
return { now, Bookings.stored(ARGV[1]), rows }
