-- Presence and blocks, for the scripts that need them.
local function is_blocking(account, other)
  return redis.call('ZSCORE', relations, account .. '|block|' .. other) ~= false
end

local function is_blocked_either_way(account, other)
  return is_blocking(account, other) or is_blocking(other, account)
end

local function is_present(account)
  return (tonumber(redis.call('ZSCORE', present, account)) or 0) > now
end

-- Until a sweep says otherwise, so that an outage ends nobody's offers.
local function is_online(account)
  return redis.call('ZSCORE', online, account) ~= false
end

local function review_invitations_of(account)
  for _, entry in ipairs(starting_with(involved, account .. '|')) do
    redis.call('ZADD', reviews, 0, id_in(entry))
  end
end

local function mark_online(account, lease_ms)
  if redis.call('ZADD', online, now + lease_ms, account) == 1 then
    review_invitations_of(account)
  end
end

local function mark_present(account, lease_ms)
  if not is_present(account) then
    review_invitations_of(account)
  end
  redis.call('ZADD', present, now + lease_ms, account)
  redis.call('ZADD', online, now + lease_ms, account)
end

-- See Terms.encode.
local function is_rated(booking)
  return cjson.decode(booking.terms)[8]
end

-- When the account last sat down at a rated table that is still live, or 0.
local function rated_since(account)
  local latest = 0
  for _, entry in ipairs(starting_with(seats, account .. '|')) do
    local booking = load_booking(id_in(entry))
    if booking and is_rated(booking) then
      latest = math.max(latest, booking.at)
    end
  end
  return latest
end
