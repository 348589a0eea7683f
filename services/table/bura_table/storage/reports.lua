-- Players' reports. `order` is sorted lexically: a report's id is its time, then its subject.
local order, texts = unpack(KEYS)
local action, oldest_kept = ARGV[1], ARGV[2]
local MAX_REPORTS = 10000

local function subject_of(id)
  return string.match(id, '[^.]*$')
end

local function dismiss(id)
  if redis.call('ZREM', order, id) == 1 then
    redis.call('HDEL', texts, subject_of(id))
  end
end

for _, id in ipairs(redis.call('ZRANGE', order, '-', '(' .. oldest_kept, 'BYLEX', 'LIMIT', 0, 500)) do
  dismiss(id)
end

if action == 'add' then -- Returns whether there was room.
  local id, text = ARGV[3], ARGV[4]
  if redis.call('ZCARD', order) >= MAX_REPORTS then
    return 0
  end
  if redis.call('HSETNX', texts, subject_of(id), text) == 1 then
    redis.call('ZADD', order, 0, id)
  end
  return 1
elseif action == 'list' then
  local found = redis.call('ZRANGE', order, '(' .. ARGV[3], '+', 'BYLEX', 'LIMIT', 0, ARGV[4])
  for index, id in ipairs(found) do
    found[index] = redis.call('HGET', texts, subject_of(id))
  end
  return found
end
dismiss(ARGV[3])
