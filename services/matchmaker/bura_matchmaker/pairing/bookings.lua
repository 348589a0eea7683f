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

local function book(booking)
  local partition = partition_for(booking.terms)
  booking.at = now
  redis.call('HSET', partition.bookings, booking.id, cjson.encode(booking))
  redis.call('ZADD', partition.attempts, now + OPENING_LEASE_MS, booking.id)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZADD', seats, 0, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or 1)
    end
  end
end

local function release(booking)
  local partition = partition_for(booking.terms)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZREM', seats, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or -1)
    end
  end
  redis.call('HDEL', partition.bookings, booking.id)
  redis.call('ZREM', partition.listed, listing_entry(booking))
  redis.call('ZREM', partition.attempts, booking.id)
end
