-- Reads one page of a long key. Returns the next cursor, which is '0' at the end, and the page.
local key, kind, cursor, count = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
if kind == 'list' then
  local page = redis.call('LRANGE', key, cursor, cursor + count - 1)
  return { tostring(#page == count and cursor + count or 0), page }
end
return redis.call(({ hash = 'HSCAN', set = 'SSCAN', zset = 'ZSCAN' })[kind], key, cursor, 'COUNT', count)
