-- A range of a log. A key that is no list reads as one empty entry, which no log begins with.
local function entries_of(log, first, last)
  local entries = redis.pcall('LRANGE', log, first, last)
  return entries.err and { '' } or entries
end
