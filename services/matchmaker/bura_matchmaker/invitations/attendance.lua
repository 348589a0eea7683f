-- Returns the time, whether blocks are known, and for each account after the first: whether it is present,
-- whether it is online, when it last sat down at a rated table, and whether a block parts it from the first.
local found = {}
for index = 2, #ARGV do
  local account = ARGV[index]
  found[index - 1] = {
    Presence.is_present(account),
    Presence.is_online(account),
    Bookings.rated_since(account),
    Blocks.either_way(ARGV[1], account),
  }
end
return { now, Blocks.are_known(), found }
