-- Reads the parties nearest in rating. It reads a fixed number, however many are waiting.
local NEIGHBOURS_EACH_WAY, MAX_READ_EACH_WAY = 6, 48

-- Nothing unless the party is complete and all of it is available.
local function party_of(ticket)
  local party = { ticket }
  if ticket.partner_prefix ~= '' then
    party = {}
    for _, entry in ipairs(db.starting_with(keys.partners, ticket.partner_prefix)) do
      table.insert(party, db.load(keys.tickets, db.id_in(entry)))
    end
    if #party < 2 or not Tickets.is_available(party[2]) then
      return nil
    end
  end
  return Tickets.is_available(party[1]) and party or nil
end

-- Those that `clash` with it are passed over.
local function neighbours_of(own, pool, clash)
  local here = string.format('%s%05.0f', pool, math.max(0, math.floor(mean_rating(own))))
  local seen, neighbours = { [own[1].player.id] = true }, {}
  for _, range in ipairs({ { '[' .. here, '(' .. pool .. '\255' }, { '(' .. here, '[' .. pool, 'REV' } }) do
    local kept, read = 0, 0
    while kept < NEIGHBOURS_EACH_WAY and read < MAX_READ_EACH_WAY do
      local entry = redis.call('ZRANGE', keys.waiting, range[1], range[2], 'BYLEX', 'LIMIT', read, 1, unpack(range, 3))[1]
      if not entry then
        break
      end
      local party = party_of(db.load(keys.tickets, db.id_in(entry)))
      if not party then -- A stale entry: its matchmaker crashed, or its partner has left.
        redis.call('ZREM', keys.waiting, entry)
      elseif party[1].player.id ~= own[1].player.id and clash(own, party) then
        read = read + 1
      else
        kept, read = kept + 1, read + 1
        if not seen[party[1].player.id] then
          seen[party[1].player.id] = true
          table.insert(neighbours, party)
        end
      end
    end
  end
  return neighbours
end
