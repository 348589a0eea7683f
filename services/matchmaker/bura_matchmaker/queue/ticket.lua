-- Returns an account's ticket, if it has one.
return redis.call('HGET', keys.tickets, ARGV[1])
