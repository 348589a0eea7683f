-- Books a table for each two entries that still wait as they did when they were chosen, and returns the
-- bookings. An entry leaves `unpaired` in the same step, so no two matchmakers can both seat it.
local plan, made = db.load(tournament_keys.plans, ARGV[1]), {}
db.always_write()

local function still_waiting(queued)
  return redis.call('ZSCORE', tournament_keys.unpaired, queued) and available_entry(plan, queued)
end

for _, pairing in ipairs(plan and cjson.decode(ARGV[3]) or {}) do
  local booking = pairing.booking
  local sides = { still_waiting(pairing.queued[1]), still_waiting(pairing.queued[2]) }
  local can_meet = sides[1] and sides[2] and not Bookings.stored(booking.id) and tables_allowed(plan) > 0
  booking.in_tournament = true
  if can_meet and not Seating.book(booking) then
    for side, entry in ipairs(sides) do
      entry.table_id, entry.opponent = booking.id, sides[3 - side].number
      for index, player in ipairs(entry.players) do
        local seated = booking.players[side + 2 * (index - 1)]
        player.rating, player.kind = seated.rating, seated.kind
      end
      Entries.save(plan, entry)
    end
    redis.call('ZADD', tournament_keys.in_play, 0, plan.id .. '|' .. booking.id)
    table.insert(made, Bookings.stored(booking.id))
  end
end
return made
