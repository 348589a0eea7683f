-- Returns the invitations at these keys.
return redis.call('MGET', unpack(KEYS))
