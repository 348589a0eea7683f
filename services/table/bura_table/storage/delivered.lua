-- Takes a result that the matchmaker has acknowledged out of whichever outbox holds it.
for _, outbox in ipairs(KEYS) do
  redis.call('ZREM', outbox, ARGV[1])
end
