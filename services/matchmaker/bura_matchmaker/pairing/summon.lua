-- Notes whom each table waits for, and notifies those for whom that has changed.
local function summons_of(booking, seat)
  local summons = booking.summons
  return summons and bit.band(summons.seats, bit.lshift(1, seat - 1)) > 0 and tostring(summons.dealt) or ''
end

for table_id, summons in pairs(cjson.decode(ARGV[1])) do
  local booking = load_booking(table_id)
  if booking and summons.at >= (booking.summons and booking.summons.at or 0) then
    local before = { summons = booking.summons }
    booking.summons = summons
    redis.call('HSET', partition_for(booking.terms).bookings, table_id, cjson.encode(booking))
    for seat, player in ipairs(booking.players) do
      if summons_of(before, seat) ~= summons_of(booking, seat) then
        notify(player.id)
      end
    end
  end
end
