-- Reads groups of keys, each atomically, and stops after the group that uses up the budget.
-- KEYS are some sorted sets, then the groups' keys. For each group ARGV has its size, and a member
-- whose score in each of those sets is read with it. A key longer than `longest` is left unread.
-- Returns, for each group read, its keys (name, type, TTL, contents) and its scores.
local index_count, longest = tonumber(ARGV[1]), tonumber(ARGV[2])
local MAX_ELEMENTS, MAX_BYTES = 1000, 262144
local readers = {
  string = { 'GET' },
  list = { 'LRANGE', 0, -1 },
  hash = { 'HGETALL' },
  set = { 'SMEMBERS' },
  zset = { 'ZRANGE', 0, -1, 'WITHSCORES' },
}
local lengths = { list = 'LLEN', hash = 'HLEN', set = 'SCARD', zset = 'ZCARD' }
local elements, bytes = 0, 0

local function contents_of(key, kind)
  local reader, length = readers[kind], lengths[kind]
  if not reader or (longest > 0 and length and redis.call(length, key) > longest) then
    return false
  end
  local contents = redis.call(reader[1], key, unpack(reader, 2))
  contents = kind == 'string' and { contents } or contents
  elements = elements + #contents
  for _, element in ipairs(contents) do
    bytes = bytes + #element
  end
  return contents
end

local groups, last_key = {}, index_count
for argument = 3, #ARGV, 2 do
  local keys, scores = {}, {}
  for position = last_key + 1, last_key + ARGV[argument] do
    local key = KEYS[position]
    local kind = redis.call('TYPE', key).ok
    if kind ~= 'none' then
      table.insert(keys, { key, kind, redis.call('PTTL', key), contents_of(key, kind) })
    end
  end
  last_key = last_key + ARGV[argument]
  for position = 1, index_count do
    scores[position] = redis.call('ZSCORE', KEYS[position], ARGV[argument + 1])
  end
  table.insert(groups, { keys, scores })
  if elements >= MAX_ELEMENTS or bytes >= MAX_BYTES then
    break
  end
end
return groups
