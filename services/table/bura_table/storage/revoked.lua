-- Each key holds the first generation of an account's tokens that is not revoked. With no arguments
-- it reads one. Otherwise there are two for each key: a generation, and the seconds to keep it for.
if #ARGV == 0 then
  return tonumber(redis.call('GET', KEYS[1])) or 0
end
for index, key in ipairs(KEYS) do
  local given, held = ARGV[2 * index - 1], redis.call('GET', key) or '0'
  if tonumber(given) > tonumber(held) then
    redis.call('SET', key, given, 'EX', ARGV[2 * index])
  else
    redis.call('SET', key, held, 'XX', 'KEEPTTL') -- For WAIT to confirm.
  end
end
