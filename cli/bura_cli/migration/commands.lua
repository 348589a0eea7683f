-- Runs commands on keys of one hash tag, atomically. ARGV has each one's length, and then its words.
local at = 1
while at <= #ARGV do
  local last = at + ARGV[at]
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
