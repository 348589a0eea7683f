-- Compare-and-swap of an invitation, which also indexes it, and books its table if it has started.
-- Given a booking that does not start yet, it only asks whether those players may sit down.
-- With no new value it only takes an expired one out of the indexes.
-- Returns 'stored', 'conflict', or a refusal of the table.
local old, new, change = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local code = change.code
local invitation = keys['invitation:' .. code]

local stored = redis.call('GET', invitation) or ''
if stored ~= old and stored ~= new then
  return { 'conflict', '' }
end
if change.booking and stored ~= new then
  for account, joined_at in pairs(change.leaving_when_rated) do
    if Bookings.rated_since(account) > joined_at then
      return { 'conflict', '' }
    end
  end
  local booking, refusal = change.booking, nil
  if change.starts then
    refusal = Capacity.refusal_for(booking.players, change.max_tables) or Seating.book(booking)
  else
    refusal = Seating.refusal_for(booking.players, booking.terms)
  end
  if refusal then
    return refusal
  end
end

db.always_write()
if change.actor ~= '' then
  redis.call('SET', invitation, new, 'EX', change.keep_seconds)
  Presence.mark_present(change.actor, change.presence_ms)
elseif new ~= '' then -- A review is no change that would make it last longer.
  redis.call('SET', invitation, new, unpack(stored == '' and { 'EX', change.keep_seconds } or { 'KEEPTTL' }))
end

for _, account in ipairs(change.people) do
  local own = keys['invitations-of:' .. account]
  redis.call('ZREMRANGEBYSCORE', own, '-inf', now)
  redis.call('ZADD', own, now + change.keep_seconds * 1000, code)
  redis.call('EXPIRE', own, change.keep_seconds)
end

local before, after = redis.call('HGET', keys.members, code) or '', table.concat(change.members, ' ')
for account in string.gmatch(before, '%S+') do
  redis.call('ZREM', keys.involved, account .. '|' .. code)
end
for _, account in ipairs(change.members) do
  redis.call('ZADD', keys.involved, 0, account .. '|' .. code)
end
if after == '' then
  redis.call('HDEL', keys.members, code)
else
  redis.call('HSET', keys.members, code, after)
end
local listings_changed = change.is_listed and redis.call('ZADD', keys.open, 'NX', now, code)
  or redis.call('ZREM', keys.open, code)

-- The review works out when the next is due, and corrects a listing that was decided on older news.
if after ~= '' and (stored ~= new or before ~= after or listings_changed > 0) then
  redis.call('ZADD', keys.reviews, 0, code)
end
if stored ~= new or before ~= after then
  Presence.notify(code)
  for account in string.gmatch(before == after and after or before .. ' ' .. after, '%S+') do
    Presence.notify(account)
  end
end
return { 'stored', '' }
