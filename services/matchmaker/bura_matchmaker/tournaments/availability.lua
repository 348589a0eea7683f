-- Who may be given a table now.
local max_tables = tonumber(ARGV[2])

-- A bot can play several matches that matter at once, and a person cannot.
local function is_free(player)
  local held = db.starting_with(keys.seats, player.id .. '|')
  for _, seat in ipairs(not Seating.is_bot(player) and held or {}) do
    local booking = Bookings.load(db.id_in(seat))
    if booking and (booking.in_tournament or Bookings.is_rated(booking)) then
      return false
    end
  end
  return #held < max_tables
end

-- Presence is checked first, since the absent may be many and that needs no decoding.
local function available_entry(plan, queued)
  for account in string.gmatch(string.match(queued, '([^|]*)|[^|]*$'), '[^,]+') do
    if not Presence.is_present(account) then
      return nil
    end
  end
  local entry = Entries.load(plan, db.id_in(queued))
  for _, player in ipairs(entry.players) do
    if not is_free(player) then
      return nil
    end
  end
  return entry
end

local function tables_allowed(plan)
  return Plans.is_pairing(plan) and not Capacity.maintenance() and Capacity.spare('queue') or 0
end
