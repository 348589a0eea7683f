-- Making and releasing bookings. A refusal is a reason and a detail, which store.py turns into an error.
local function maintenance()
  local notice = redis.call('HGET', state, 'maintenance')
  return notice and { 'maintenance', notice }
end

-- Nothing if these players may have another table.
local function refusal_for(players, max_tables)
  for _, player in ipairs(players) do
    if player.id ~= '' and count_starting_with(seats, player.id .. '|') >= max_tables then
      return { 'too many tables', player.name }
    end
  end
  return maintenance() or spare_capacity('direct') == 0 and { 'full', '' }
end

local function listing_entry(booking)
  return string.format('%s|%015.0f|%s', booking.listing, booking.at, booking.id)
end

-- As pairs of seats, the blocker's first. Nothing if there is none.
local function blocks_among(players)
  local found = {}
  for listener, one in ipairs(players) do
    for speaker, other in ipairs(players) do
      if listener ~= speaker and one.id ~= '' and other.id ~= '' and is_blocking(one.id, other.id) then
        table.insert(found, { listener - 1, speaker - 1 })
      end
    end
  end
  return found[1] and found
end

local function end_other_searches_and_offers(account)
  local ticket = load(tickets, account)
  if ticket and ticket.ends_when_rated and not ticket.table_id then
    ticket.is_ended = true
    save_ticket(ticket)
    redis.call('ZREM', waiting, ticket.place)
    redis.call('ZREM', partners, ticket.partner_place)
    notify(account)
  end
  review_invitations_of(account)
end

local function book(booking)
  local partition, rated = partition_for(booking.terms), is_rated(booking)
  booking.at, booking.mutes = now, blocks_among(booking.players)
  redis.call('HSET', partition.bookings, booking.id, cjson.encode(booking))
  redis.call('ZADD', partition.attempts, now + OPENING_LEASE_MS, booking.id)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZADD', seats, 0, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or 1)
      if rated then
        end_other_searches_and_offers(player.id)
      end
    end
  end
end

local function release(booking)
  local partition = partition_for(booking.terms)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZREM', seats, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or -1)
      notify(player.id)
    end
  end
  redis.call('HDEL', partition.bookings, booking.id)
  redis.call('ZREM', partition.listed, listing_entry(booking))
  redis.call('ZREM', partition.attempts, booking.id)
end
