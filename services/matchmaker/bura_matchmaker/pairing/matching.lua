-- Choosing who plays whom. It looks at a few neighbours in rating, however many are waiting.
-- A party is one ticket, or the two of a pair of partners.
local FIRST_WINDOW, WIDENING_A_SECOND, NEIGHBOURS = 150, 30, 6

local function window_of(ticket)
  return FIRST_WINDOW + math.floor(WIDENING_A_SECOND * math.max(0, now - ticket.since) / 1000)
end

local function is_ready(ticket)
  return ticket.connected_until >= now and not ticket.table_id
end

-- Nothing if any of it is away.
local function party_of(ticket)
  local party = { ticket }
  if ticket.partner_prefix ~= '' then
    party = {}
    for _, place in ipairs(starting_with(partners, ticket.partner_prefix)) do
      table.insert(party, load(tickets, last_part(place)))
    end
    if #party < 2 or not is_ready(party[2]) then
      return nil
    end
  end
  if is_ready(party[1]) then
    local first, last = party[1], party[#party]
    party.id, party.since = first.player.id, first.since
    party.rating, party.window = (first.player.rating + last.player.rating) / 2, window_of(first)
    return party
  end
end

-- Near enough for whichever has waited longer, nearest first.
local function rivals_of(own, pool)
  local here = string.format('%s%05.0f', pool, math.max(0, math.floor(own.rating)))
  local seen, rivals = { [own.id] = true }, {}
  for _, range in ipairs({ { '[' .. here, '(' .. pool .. '\255' }, { '(' .. here, '[' .. pool, 'REV' } }) do
    local kept = 0
    while kept < NEIGHBOURS do
      local place = redis.call('ZRANGE', waiting, range[1], range[2], 'BYLEX', 'LIMIT', kept, 1, unpack(range, 3))[1]
      if not place then
        break
      end
      local party = party_of(load(tickets, last_part(place)))
      if not party then -- Its matchmaker died without saying so, or its partner has left.
        redis.call('ZREM', waiting, place)
      else
        kept, party.gap = kept + 1, math.abs(party.rating - own.rating)
        if not seen[party.id] and party.gap <= math.max(party.window, own.window) then
          table.insert(rivals, party)
        end
        seen[party.id] = true
      end
    end
  end
  table.sort(rivals, function(a, b)
    return a.gap < b.gap or (a.gap == b.gap and a.since < b.since)
  end)
  return rivals
end

-- The parties, and how many seats they leave empty.
local function gather(own, rivals, size, is_wanted)
  local parties, empty = { own }, size - #own
  for _, party in ipairs(rivals) do
    if #party <= empty and is_wanted(party) then
      table.insert(parties, party)
      empty = empty - #party
    end
  end
  return parties, empty
end

local function fill_with_people(own, rivals, size)
  local parties, empty = gather(own, rivals, size, function()
    return true
  end)
  if empty == 1 and #own == 2 then -- One single was taken, and only pairs were left.
    parties, empty = gather(own, rivals, size, function(party)
      return #party == 2
    end)
  elseif empty == 1 and #parties == 3 then -- The same, with three singles.
    local nearest = parties[2]
    parties, empty = gather(own, rivals, size, function(party)
      return #party == 2 or party == nearest
    end)
  end
  return empty == 0 and parties or nil
end

local function takes_computer(party)
  for _, ticket in ipairs(party) do
    if not ticket.computer_after_ms then
      return false
    end
  end
  return true
end

-- By seat. Partners sit opposite, and of four singles the best has the worst.
local function seated(parties, size)
  table.sort(parties, function(a, b)
    return #a > #b or (#a == #b and (a.rating > b.rating or (a.rating == b.rating and a.since < b.since)))
  end)
  local order = size == 2 and { 1, 2 } or #parties[1] == 2 and { 1, 3, 2, 4 } or { 1, 2, 4, 3 }
  local by_seat, taken = {}, 0
  for _, party in ipairs(parties) do
    for _, ticket in ipairs(party) do
      taken = taken + 1
      by_seat[order[taken]] = ticket
    end
  end
  return by_seat
end
