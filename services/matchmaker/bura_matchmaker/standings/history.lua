-- An account's finished matches, in lexicographic order: each starts with its time and its table.
local history = KEYS[1]
local action, oldest_kept = ARGV[1], ARGV[2]
local MAX_MATCHES, SORT_KEY_BYTES = 10000, 10

local function newest_before(cursor, count)
  return redis.call('ZRANGE', history, cursor, '[' .. oldest_kept, 'BYLEX', 'REV', 'LIMIT', 0, count)
end

local function remove(sort_key)
  return redis.call('ZREMRANGEBYLEX', history, '[' .. sort_key, '(' .. sort_key .. '\255')
end

if action == 'add' then
  remove(string.sub(ARGV[3], 1, SORT_KEY_BYTES))
  redis.call('ZADD', history, 0, ARGV[3])
  redis.call('ZREMRANGEBYLEX', history, '-', '(' .. oldest_kept)
  redis.call('ZREMRANGEBYRANK', history, 0, -MAX_MATCHES - 1)
  redis.call('PEXPIRE', history, ARGV[4])
elseif action == 'list' then
  return newest_before(ARGV[3], ARGV[4])
elseif action == 'search' then -- Returns the last of those that it read, and those that hold some text.
  local entries, found = newest_before(ARGV[3], ARGV[4]), {}
  for _, entry in ipairs(entries) do
    if string.find(entry, ARGV[5], 1, true) then
      table.insert(found, entry)
    end
  end
  return { entries[tonumber(ARGV[4])] or '', found }
elseif action == 'replace' then
  if redis.call('ZSCORE', history, ARGV[3]) then
    redis.call('ZADD', history, 0, ARGV[4]) -- First, or an emptied key would lose its expiry.
    redis.call('ZREM', history, ARGV[3])
  end
elseif action == 'remove' then
  for index = 3, #ARGV do
    remove(ARGV[index])
  end
else
  redis.call('UNLINK', history)
end
