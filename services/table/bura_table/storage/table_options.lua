-- What a table keeps beside its log: its mutes and blocks, whether it allows claims, and when each seat
-- was last seen and warned. A change returns 0 if the log has been packed.
local log, options, mutes, seen, clock, channel = unpack(KEYS)
local action, muted = ARGV[1], tonumber(redis.call('GET', mutes)) or 0

if action == 'mutes' then
  return muted
elseif redis.call('EXISTS', log) == 0 then
  return 0
elseif action == 'seen' then
  if redis.call('HEXISTS', options, 'claims') == 1 then
    local now, warning_at = tonumber(redis.call('HGET', clock, 'now')) or 0, tonumber(ARGV[3])
    local warned = 'warned:' .. ARGV[2]
    redis.call('HSET', seen, ARGV[2], now)
    -- Once a turn, or a tab that keeps reconnecting would put the claim off for ever.
    if warning_at and now >= warning_at and (tonumber(redis.call('HGET', seen, warned)) or 0) < warning_at then
      redis.call('HSET', seen, warned, now)
      redis.call('SPUBLISH', channel, 'C')
    end
  end
elseif action == 'blocks' then
  if (redis.call('HGET', options, 'blocks') or '0') ~= ARGV[2] then
    redis.call('HSET', options, 'blocks', ARGV[2])
    redis.call('SPUBLISH', channel, 'C')
  end
elseif action == 'mute' then
  local which = tonumber(ARGV[2])
  redis.call('SET', mutes, ARGV[3] == '1' and bit.bor(muted, which) or bit.band(muted, bit.bnot(which)))
  redis.call('SPUBLISH', channel, 'C')
elseif redis.call('HINCRBY', options, 'arranged', 1) == 1 then
  if ARGV[2] ~= '0' then
    redis.call('SET', mutes, bit.bor(muted, tonumber(ARGV[2])))
  end
  redis.call('HSET', options, 'blocks', ARGV[3])
  if ARGV[4] == '1' then
    redis.call('HSET', options, 'claims', 1)
  end
  redis.call('SPUBLISH', channel, 'C')
end
return 1
