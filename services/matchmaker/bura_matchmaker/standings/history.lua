-- An account's finished matches, in lexicographic order: each starts with its time. Adds one,
-- lists some, or deletes them all.
local history = KEYS[1]
local action, oldest_kept = ARGV[1], ARGV[2]
local MAX_MATCHES = 10000
if action == 'add' then
  redis.call('ZADD', history, 0, ARGV[3])
  redis.call('ZREMRANGEBYLEX', history, '-', '(' .. oldest_kept)
  redis.call('ZREMRANGEBYRANK', history, 0, -MAX_MATCHES - 1)
  redis.call('PEXPIRE', history, ARGV[4])
elseif action == 'list' then
  return redis.call('ZRANGE', history, ARGV[3], '[' .. oldest_kept, 'BYLEX', 'REV', 'LIMIT', 0, ARGV[4])
else
  redis.call('UNLINK', history)
end
