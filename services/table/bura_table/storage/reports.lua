-- Players' reports. `order` is sorted lexically: a report's id is its time, then its subject.
-- Every action first drops some of those that are past their retention.
local order, texts = unpack(KEYS)
local action, oldest_kept = ARGV[1], ARGV[2]
local MAX_REPORTS, MAX_EXPIRED = 10000, 500

local function subject_of(id)
  return string.match(id, '[^.]*$')
end

local function dismiss(id)
  local text = redis.call('ZREM', order, id) == 1 and redis.call('HGET', texts, subject_of(id))
  if text then
    redis.call('HDEL', texts, subject_of(id))
  end
  return text
end

local expired = redis.call('ZRANGE', order, '-', '(' .. oldest_kept, 'BYLEX', 'LIMIT', 0, MAX_EXPIRED)
for _, id in ipairs(expired) do
  dismiss(id)
end

if action == 'add' then -- A text is its heading and then its content. A retry has the same content.
  local id, heading, content = unpack(ARGV, 3)
  local stored = redis.call('HGET', texts, subject_of(id))
  if stored and string.sub(stored, -#content) ~= content then
    return 'taken'
  elseif not stored and redis.call('ZCARD', order) >= MAX_REPORTS then
    return 'full'
  end
  redis.call('HSET', texts, subject_of(id), stored or heading .. content) -- For WAIT to confirm.
  if not stored then
    redis.call('ZADD', order, 0, id)
  end
  return 'kept'
elseif action == 'list' then -- Returns the last id that it looked at, and the texts that match.
  local after, count, wanted = unpack(ARGV, 3)
  local ids, found = redis.call('ZRANGE', order, '(' .. after, '+', 'BYLEX', 'LIMIT', 0, count), {}
  for _, id in ipairs(ids) do
    local text = redis.call('HGET', texts, subject_of(id))
    if text and string.find(text, wanted, 1, true) then
      table.insert(found, text)
    end
  end
  return { ids[#ids] or '', found }
elseif action == 'swap' then -- Returns 0 if someone else has changed it.
  local subject, before, after = subject_of(ARGV[3]), ARGV[4], ARGV[5]
  local stored = redis.call('HGET', texts, subject)
  if stored == before then
    redis.call('HSET', texts, subject, after)
  end
  return (not stored or stored == before or stored == after) and 1 or 0
elseif action == 'dismiss' then
  return dismiss(ARGV[3])
end
return #expired
