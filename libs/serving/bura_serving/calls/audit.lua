-- Operators' actions, in lexicographic order: each starts with its time. Drops those past their
-- retention, if they have one. Then lists some, or removes as many as it is told and adds the rest.
local entries = KEYS[1]
local oldest_kept, keep_ms, action = unpack(ARGV)
redis.call('ZREMRANGEBYLEX', entries, '-', '(' .. oldest_kept)
if action == 'list' then
  return redis.call('ZRANGE', entries, ARGV[4], '-', 'BYLEX', 'REV', 'LIMIT', 0, ARGV[5])
end
for index = 5, #ARGV do
  redis.call('ZREM', entries, ARGV[index]) -- Before adding too, so that a repeat writes for WAIT to confirm.
  if index - 4 > tonumber(ARGV[4]) then
    redis.call('ZADD', entries, 0, ARGV[index])
  end
end
if keep_ms == '' then
  redis.call('PERSIST', entries)
else
  redis.call('PEXPIRE', entries, keep_ms)
end
