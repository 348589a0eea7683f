-- Changes an account's name in each of its bookings.
local account, name = unpack(ARGV)
db.always_write()
for _, entry in ipairs(db.starting_with(keys.seats, account .. '|')) do
  local booking = Bookings.load(db.id_in(entry))
  for _, player in ipairs(booking and booking.players or {}) do
    if player.id == account and player.name ~= name then
      player.name = name
      Bookings.save(booking)
      Bookings.notify_players(booking)
    end
  end
end
