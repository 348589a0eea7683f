-- What a table keeps beside its log: its first mutes, whether it allows claims, and when each seat was
-- last seen. They are in the chat's hash, which is backed up and deleted with the table.
local log, chat, clock, channel = unpack(KEYS)
local action = ARGV[1]

if action == 'mutes' then
  return tonumber(redis.call('HGET', chat, 'mutes')) or 0
elseif action == 'seen' then
  if redis.call('HEXISTS', chat, 'claims') == 1 then
    redis.call('HSET', chat, 'seen:' .. ARGV[2], redis.call('HGET', clock, 'now') or 0)
  end
elseif redis.call('EXISTS', log) == 1 and redis.call('HINCRBY', chat, 'arranged', 1) == 1 then
  local time, mutes = redis.call('TIME'), tonumber(redis.call('HGET', chat, 'mutes')) or 0
  redis.call('HSET', chat, 'mutes', bit.bor(mutes, tonumber(ARGV[2])), 'version', time[1] .. '.' .. time[2])
  if ARGV[3] == '1' then
    redis.call('HSET', chat, 'claims', 1)
  end
  redis.call('SPUBLISH', channel, 'C')
end
