-- Writes parts of keys as they were read. For each key ARGV has its type, its TTL, where in the key
-- the part starts, how many elements it has, and those. A part that is there changes nothing.
local at = 1
for _, key in ipairs(KEYS) do
  local kind, ttl_ms, start = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  local first, last = at + 4, at + 3 + ARGV[at + 3]
  if kind == 'string' then
    redis.call('SET', key, ARGV[first])
  elseif kind == 'hash' then
    redis.call('HSET', key, unpack(ARGV, first, last))
  elseif kind == 'set' then
    redis.call('SADD', key, unpack(ARGV, first, last))
  elseif kind == 'list' and redis.call('LLEN', key) == start then
    redis.call('RPUSH', key, unpack(ARGV, first, last))
  elseif kind == 'zset' then
    for index = first, last, 2 do
      redis.call('ZADD', key, ARGV[index + 1], ARGV[index])
    end
  end
  if ttl_ms >= 0 then
    redis.call('PEXPIRE', key, math.max(ttl_ms, 1))
  end
  at = last + 1
end
