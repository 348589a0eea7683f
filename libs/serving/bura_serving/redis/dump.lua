-- Reads keys atomically. Returns, for each that exists, its name, type, TTL and contents.
local readers = { string = { 'GET' }, list = { 'LRANGE', 0, -1 }, hash = { 'HGETALL' }, zset = { 'ZRANGE', 0, -1, 'WITHSCORES' } }
local wanted, found = ARGV[1], {}
for _, key in ipairs(KEYS) do
  local kind, ttl_ms = redis.call('TYPE', key).ok, redis.call('PTTL', key)
  if kind ~= 'none' and (wanted == 'persistent') == (ttl_ms < 0) then
    local contents = redis.call(readers[kind][1], key, unpack(readers[kind], 2))
    table.insert(found, { key, kind, ttl_ms, kind == 'string' and { contents } or contents })
  end
end
return found
