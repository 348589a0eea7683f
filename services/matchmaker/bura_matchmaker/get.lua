-- Reads one value. As a script, it is refused on a replica, where it could be stale.
return redis.call('GET', KEYS[1])
