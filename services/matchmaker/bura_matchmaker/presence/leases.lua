-- Renews and shortens accounts' leases, or sweeps out those that have ended, or lists the bots.
local action, lease_ms = ARGV[1], tonumber(ARGV[2])
local accounts = { unpack(ARGV, 3) }
local MAX_SWEPT, MAX_BOTS = 1000, 5000

if action == 'sweep' then
  for _, set in ipairs({ keys.present, keys.online, keys.bots }) do
    for _, account in ipairs(redis.call('ZRANGE', set, '-inf', now, 'BYSCORE', 'LIMIT', 0, MAX_SWEPT)) do
      redis.call('ZREM', set, account)
      Presence.review_invitations_of(account)
    end
  end
elseif action == 'list bots' then
  return redis.call('ZRANGE', keys.bots, now, '+inf', 'BYSCORE', 'LIMIT', 0, MAX_BOTS)
end
for _, account in ipairs(accounts) do
  if action == 'present' then
    Presence.mark_present(account, lease_ms)
  elseif action == 'online' then
    Presence.mark_online(account, lease_ms)
  elseif action == 'bot' then
    redis.call('ZADD', keys.bots, now + lease_ms, account)
  else -- 'left'
    for _, set in ipairs({ keys.present, keys.online, keys.bots }) do
      redis.call('ZADD', set, 'XX', 'LT', now + lease_ms, account)
    end
  end
end
