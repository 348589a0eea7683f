-- Chooses who plays whom. Pure: it reads no key and no clock.
-- It runs in the script that claims the tickets, because concurrent searches tend to choose the same
-- one. With the choice made outside Redis, all but one of their claims would conflict and be retried.
--
-- `at` is the time, in milliseconds. A party is a list of one ticket, or of two partners' tickets, the older
-- first. One that `is_chosen` was picked from the open tables.
-- `clash` says whether two parties may not share a table.
local INITIAL_WINDOW, WINDOW_GROWTH_PER_SECOND, STARTING_RATING = 150, 30, 1500

-- The largest rating gap that a ticket accepts.
local function rating_window(ticket, at)
  return INITIAL_WINDOW + math.floor(WINDOW_GROWTH_PER_SECOND * math.max(0, at - ticket.since) / 1000)
end

-- A player whose rating is unknown is paired as a newcomer is.
local function rating_of(ticket)
  return ticket.player.rating ~= 0 and ticket.player.rating or STARTING_RATING
end

local function mean_rating(party)
  return (rating_of(party[1]) + rating_of(party[#party])) / 2
end

-- The neighbours within the wider of the two windows: nearest first, and then oldest first.
local function candidates_for(own, neighbours, at)
  local rating, window = mean_rating(own), rating_window(own[1], at)
  local candidates, gaps = {}, {}
  for _, party in ipairs(neighbours) do
    gaps[party] = party.is_chosen and -1 or math.abs(mean_rating(party) - rating)
    if gaps[party] <= math.max(window, rating_window(party[1], at)) then
      table.insert(candidates, party)
    end
  end
  table.sort(candidates, function(a, b)
    return gaps[a] < gaps[b] or (gaps[a] == gaps[b] and a[1].since < b[1].since)
  end)
  return candidates
end

local function suits_all(party, parties, clash)
  for _, seated in ipairs(parties) do
    if clash(seated, party) then
      return false
    end
  end
  return true
end

-- Takes, in order, each eligible candidate that fits. Returns the parties and how many seats are empty.
local function fill_greedily(own, candidates, size, clash, is_eligible)
  local parties, empty = { own }, size - #own
  for _, party in ipairs(candidates) do
    if #party <= empty and is_eligible(party) and suits_all(party, parties, clash) then
      table.insert(parties, party)
      empty = empty - #party
    end
  end
  return parties, empty
end

local function fill_with_people(own, candidates, size, clash)
  local parties, empty = fill_greedily(own, candidates, size, clash, function()
    return true
  end)
  if empty == 1 and #own == 2 then -- One single was taken, and only pairs were left.
    parties, empty = fill_greedily(own, candidates, size, clash, function(party)
      return #party == 2
    end)
  elseif empty == 1 and #parties == 3 then -- The same, with three singles.
    local nearest = parties[2]
    parties, empty = fill_greedily(own, candidates, size, clash, function(party)
      return #party == 2 or party == nearest
    end)
  end
  return empty == 0 and parties or nil
end

local function accepts_computer(party)
  for _, ticket in ipairs(party) do
    if not ticket.computer_after_ms then
      return false
    end
  end
  return true
end

-- Partners sit opposite. Of four singles, the highest rated partners the lowest.
local function assign_seats(parties, size)
  table.sort(parties, function(a, b)
    if #a ~= #b then
      return #a > #b
    elseif mean_rating(a) ~= mean_rating(b) then
      return mean_rating(a) > mean_rating(b)
    end
    return a[1].since < b[1].since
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

-- For the search of `ticket`, whose party is `own`. Returns the tickets by seat, and whether the
-- computer takes the seats that have none. Returns nothing if the ticket must wait.
local function choose_table(ticket, own, neighbours, size, at, clash)
  local candidates = candidates_for(own, neighbours, at)
  local people = fill_with_people(own, candidates, size, clash)
  if people then
    return assign_seats(people, size), false
  elseif accepts_computer(own) and at - ticket.since >= ticket.computer_after_ms then
    local willing = fill_greedily(own, candidates, size, clash, accepts_computer)
    return assign_seats(willing, size), true
  end
end
