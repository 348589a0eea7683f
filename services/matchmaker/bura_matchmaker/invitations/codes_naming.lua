-- Returns the codes of the invitations, open or closed, that may hold an account's name.
return redis.call('ZRANGE', KEYS[1], 0, -1)
