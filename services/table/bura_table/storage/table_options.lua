-- What a table keeps beside its log: its mutes, whether it allows claims, and when each seat was last
-- seen. A change returns 0 if the log has been packed.
local log, options, mutes, seen, clock, channel = unpack(KEYS)
local action, muted = ARGV[1], tonumber(redis.call('GET', mutes)) or 0

if action == 'mutes' then
  return muted
elseif redis.call('EXISTS', log) == 0 then
  return 0
elseif action == 'seen' then
  if redis.call('HEXISTS', options, 'claims') == 1 then
    redis.call('HSET', seen, ARGV[2], redis.call('HGET', clock, 'now') or 0)
  end
elseif action == 'mute' then
  local which = tonumber(ARGV[2])
  redis.call('SET', mutes, ARGV[3] == '1' and bit.bor(muted, which) or bit.band(muted, bit.bnot(which)))
  redis.call('SPUBLISH', channel, 'C')
elseif redis.call('HINCRBY', options, 'arranged', 1) == 1 then
  if ARGV[2] ~= '0' then
    redis.call('SET', mutes, bit.bor(muted, tonumber(ARGV[2])))
  end
  if ARGV[3] == '1' then
    redis.call('HSET', options, 'claims', 1)
  end
  redis.call('SPUBLISH', channel, 'C')
end
return 1
