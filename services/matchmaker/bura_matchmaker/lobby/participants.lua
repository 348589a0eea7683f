-- One step of a scan for the accounts that hold something of one kind. Returns the next cursor, and them.
local set, pattern = unpack(({
  seats = { keys.seats, '^[^|]+' },
  tickets = { keys.expiries, '.+' },
  invitations = { keys.involved, '^[^|]+' },
  tournaments = { keys['tournament-lists'], '^%a+%-([^|]+)' },
})[ARGV[1]])
local cursor, scored = unpack(redis.call('ZSCAN', set, ARGV[2], 'COUNT', 500))
local accounts = {}
for index = 1, #scored, 2 do
  accounts[#accounts + 1] = string.match(scored[index], pattern)
end
return { cursor, accounts }
