-- Writes a chunk of a key as dump.lua read it. A chunk that is there already changes nothing.
local key, kind, ttl_ms, start = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
if kind == 'string' then
  redis.call('SET', key, ARGV[4])
elseif kind == 'hash' then
  redis.call('HSET', key, unpack(ARGV, 4))
elseif kind == 'list' and redis.call('LLEN', key) == start then
  redis.call('RPUSH', key, unpack(ARGV, 4))
elseif kind == 'zset' then
  for index = 4, #ARGV, 2 do
    redis.call('ZADD', key, ARGV[index + 1], ARGV[index])
  end
end
if ttl_ms >= 0 then
  redis.call('PEXPIRE', key, math.max(ttl_ms, 1))
end
