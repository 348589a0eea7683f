-- Returns what a search is checked against when it arrives: the time, and the stream that holds the
-- account's ticket. Also the account's strikes.
local ticket = db.load(keys.tickets, ARGV[1])
return { now, ticket and ticket.holder or '', redis.call('HGET', keys.strikes, ARGV[1]) or '' }
