-- Who may be given a table now.
local bot_kind, max_tables = tonumber(ARGV[2]), tonumber(ARGV[3])

-- A bot can play several matches that matter at once, and a person cannot.
local function is_free(player)
  local held = starting_with(seats, player.id .. '|')
  for _, seat in ipairs(player.kind ~= bot_kind and held or {}) do
    local booking = load_booking(id_in(seat))
    if booking and (booking.in_tournament or is_rated(booking)) then
      return false
    end
  end
  return #held < max_tables
end

-- Presence is checked first, since the absent may be many and that needs no decoding.
local function available_entry(plan, queued)
  for account in string.gmatch(string.match(queued, '([^|]*)|[^|]*$'), '[^,]+') do
    if not is_present(account) then
      return nil
    end
  end
  local entry = load_entry(plan, id_in(queued))
  for _, player in ipairs(entry.players) do
    if not is_free(player) then
      return nil
    end
  end
  return entry
end

local function tables_allowed(plan)
  return is_pairing(plan) and not maintenance() and spare_capacity('queue', house) or 0
end
