-- Returns a tournament, how many tables it may book, the entries that have waited longest of those that a
-- booking would take, and the tables that hold the others.
local id, max_tables = ARGV[1], tonumber(ARGV[2])
local MAX_CANDIDATES, RUNNING = 120, 2 -- bura.v1.TOURNAMENT_STATE_RUNNING
local plan, found, holds = Plans.shown(id), {}, {}
if not plan then
  return nil
end

-- This needs no decoding, and the absent may be many.
local function is_present(queued)
  for account in string.gmatch(string.match(queued, '([^|]*)|[^|]*$'), '[^,]+') do
    if not Presence.is_present(account) then
      return false
    end
  end
  return true
end

local function would_be_booked(entry)
  for _, player in ipairs(entry.players) do
    local hold = Seating.holding(player)
    if hold then
      table.insert(holds, hold.id)
      return false
    end
  end
  return not Capacity.refusal_for(entry.players, max_tables)
end

local is_pairing = cjson.decode(plan[1]).state == RUNNING and not Capacity.maintenance()
local room = is_pairing and Capacity.spare('queue') or 0
for _, queued in ipairs(room > 0 and db.starting_with(tournament_keys.waiting, id .. '|') or {}) do
  local stored = is_present(queued) and Entries.stored(id, queued)
  local entry = stored and cjson.decode(stored)
  if entry and would_be_booked(entry) then
    table.insert(found, { stored, Entries.place_of(id, entry) })
    if #found == MAX_CANDIDATES then
      break
    end
  end
end
return { plan, room, found, holds }
