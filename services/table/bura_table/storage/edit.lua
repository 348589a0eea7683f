-- Small reads and edits of a finished table's keys.
local key, action = KEYS[1], ARGV[1]

if action == 'pauses' then
  return redis.call('HGET', key, 'pauses') or '[]'
elseif action == 'delete' then
  return redis.call('DEL', key)
elseif action == 'swap' and redis.call('GET', key) == ARGV[2] then
  redis.call('SET', key, ARGV[3], 'KEEPTTL')
end
return redis.call('GET', key) or ''
