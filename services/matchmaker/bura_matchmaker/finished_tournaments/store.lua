-- Tournaments that are over, while no archive has them.
local since = KEYS[1] -- sorted set: id -> when it was put here
local lists = KEYS[2] -- lexicographic index: list|start|id
local summaries = KEYS[3] -- hash: id -> tournament
local standings = KEYS[4] -- one tournament's hash: place -> entry, and @list -> that account's place, or 0
local action, id = ARGV[1], ARGV[2]

if action == 'put' then
  redis.call('ZADD', since, ARGV[3], id)
  redis.call('HSET', summaries, id, ARGV[5])
  for list, place in pairs(cjson.decode(ARGV[6])) do
    redis.call('HSET', standings, '@' .. list, place)
    redis.call('ZADD', lists, 0, list .. '|' .. ARGV[4])
  end
  for index = 7, #ARGV do
    redis.call('HSET', standings, index - 6, ARGV[index])
  end
elseif action == 'get' then
  local page, skip = {}, tonumber(ARGV[3])
  for place = skip + 1, skip + tonumber(ARGV[4]) do
    table.insert(page, redis.call('HGET', standings, place) or nil)
  end
  local own_place = redis.call('HGET', standings, '@' .. ARGV[5])
  return { redis.call('HGET', summaries, id), page, own_place and redis.call('HGET', standings, own_place) }
elseif action == 'list' then
  local prefix, found = ARGV[3] .. '|', {}
  local before = '(' .. prefix .. (ARGV[4] == '' and '\255' or ARGV[4])
  for _, member in ipairs(redis.call('ZRANGE', lists, before, '[' .. prefix, 'BYLEX', 'REV', 'LIMIT', 0, ARGV[5])) do
    table.insert(found, redis.call('HGET', summaries, string.match(member, '[^|]*$')) or nil)
  end
  return found
elseif action == 'oldest' then
  return redis.call('ZRANGE', since, '-inf', ARGV[3], 'BYSCORE', 'LIMIT', 0, 1)
else -- 'delete'
  for _, field in ipairs(redis.call('HKEYS', standings)) do
    if string.sub(field, 1, 1) == '@' then
      redis.call('ZREM', lists, string.sub(field, 2) .. '|' .. ARGV[3])
    end
  end
  redis.call('DEL', standings)
  redis.call('HDEL', summaries, id)
  redis.call('ZREM', since, id)
end
