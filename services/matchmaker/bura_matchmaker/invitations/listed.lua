-- Returns the codes of the newest listed invitations.
return redis.call('ZRANGE', KEYS[1], 0, tonumber(ARGV[1]) - 1, 'REV')
