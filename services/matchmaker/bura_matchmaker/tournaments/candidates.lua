-- Returns a tournament, how many tables it may book, and the available entries that have waited longest.
local plan, MAX_CANDIDATES = db.load(tournament_keys.plans, ARGV[1]), 120
if not plan then
  return nil
end
local room, found = tables_allowed(plan), {}
for _, queued in ipairs(room > 0 and db.starting_with(tournament_keys.unpaired, plan.id .. '|') or {}) do
  local entry = available_entry(plan, queued)
  if entry then
    local waited_ms = now - tonumber(string.match(queued, '|(%d+)|'))
    local accounts = { entry.players[1].id, entry.players[2] and entry.players[2].id }
    table.insert(found, { queued, entry.number, Entries.place_of(plan, entry), entry.opponent or '', waited_ms, accounts })
    if #found == MAX_CANDIDATES then
      break
    end
  end
end
return { Plans.shown(plan), room, found }
