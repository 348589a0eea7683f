-- Notes whom each table waits for, and notifies those for whom that has changed.
local function alert_for(alert, seat)
  return bit.band(alert.seats, bit.lshift(1, seat - 1)) > 0 and tostring(alert.dealt) or ''
end

for table_id, alert in pairs(cjson.decode(ARGV[1])) do
  local booking = Bookings.load(table_id)
  local before = booking and booking.alert
  if booking and alert.at >= before.at then
    booking.alert = alert
    Bookings.save(booking)
    for seat, player in ipairs(booking.players) do
      if alert_for(before, seat) ~= alert_for(alert, seat) then
        Presence.notify(player.id)
      end
    end
  end
end
