-- Small reads and edits of a finished table's keys.
local key, action = KEYS[1], ARGV[1]

if action == 'pauses' then
  return redis.call('HGET', key, 'pauses') or '[]'
elseif action == 'has' then -- Whether either of the matchmaker's outboxes has a result.
  return (redis.call('ZSCORE', key, ARGV[2]) or redis.call('ZSCORE', KEYS[2], ARGV[2])) and 1 or 0
elseif action == 'delete' then
  return redis.call('DEL', key)
elseif action == 'swap' and redis.call('GET', key) == ARGV[2] then
  redis.call('SET', key, ARGV[3], 'KEEPTTL')
end
return redis.call('GET', key) or ''
