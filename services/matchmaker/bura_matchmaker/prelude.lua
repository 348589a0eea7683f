-- The start of every script on the keys of live play. Each room adds its own functions as one table.

-- By name, without the prefix. keys.py says what each holds.
local keys = {}
for _, key in ipairs(KEYS) do
  keys[string.sub(key, string.find(key, '}:', 1, true) + 2)] = key
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local db = {}

function db.load(hash, field)
  local text = redis.call('HGET', hash, field)
  return text and cjson.decode(text) or nil
end

function db.starting_with(set, prefix, ...)
  return redis.call('ZRANGE', set, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', ...)
end

function db.count_starting_with(set, prefix)
  return redis.call('ZLEXCOUNT', set, '[' .. prefix, '(' .. prefix .. '\255')
end

function db.id_in(entry)
  return string.match(entry, '[^|]*$')
end

-- WAIT confirms only writes, so a durable script writes even when it changes nothing.
function db.always_write()
  redis.call('HINCRBY', keys.state, 'writes', 1)
end
