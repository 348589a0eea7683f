-- Returns the time, whether blocks are known, and for each player: whether they are present, whether they are
-- online, whether a block parts them from the actor, the table that holds them, and when they sat down at a rated one.
local actor, found = ARGV[1], {}
for index, player in ipairs(cjson.decode(ARGV[2])) do
  local hold = Seating.holding(player)
  found[index] = {
    Presence.is_present(player.id),
    Presence.is_online(player.id),
    actor ~= '' and Blocks.either_way(actor, player.id),
    hold and hold.id or false,
    hold and Bookings.rated_since(player.id) or 0,
  }
end
return { now, Blocks.are_known(), found }
