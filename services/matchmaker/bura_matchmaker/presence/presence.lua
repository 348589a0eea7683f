-- Who is here, and how they are told of a change.
local Presence = {}

-- `name` is an account's id or an invitation's code.
function Presence.notify(name)
  redis.call('SPUBLISH', keys['wake:'] .. name, '')
end

function Presence.is_present(account)
  return (tonumber(redis.call('ZSCORE', keys.present, account)) or 0) > now
end

-- Until a sweep says otherwise, so that an outage ends nobody's offers.
function Presence.is_online(account)
  return redis.call('ZSCORE', keys.online, account) ~= false
end

-- In the step that changes who can play, so that no crash comes between the two. An invitation shows who is
-- absent or playing without storing it, so its watchers are told here, each once.
function Presence.review_invitations_of(account)
  local watchers = {}
  for _, entry in ipairs(db.starting_with(keys.involved, account .. '|')) do
    local code = db.id_in(entry)
    redis.call('ZADD', keys.reviews, 0, code)
    Presence.notify(code)
    for member in string.gmatch(redis.call('HGET', keys.members, code) or '', '%S+') do
      watchers[member] = true
    end
  end
  for member in pairs(watchers) do
    Presence.notify(member)
  end
end

function Presence.mark_online(account, lease_ms)
  if redis.call('ZADD', keys.online, now + lease_ms, account) == 1 then
    Presence.review_invitations_of(account)
  end
end

function Presence.mark_present(account, lease_ms)
  if not Presence.is_present(account) then
    Presence.review_invitations_of(account)
  end
  redis.call('ZADD', keys.present, now + lease_ms, account)
  redis.call('ZADD', keys.online, now + lease_ms, account)
end
