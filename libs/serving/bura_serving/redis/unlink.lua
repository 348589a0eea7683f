-- Deletes keys, and frees them in the background.
redis.call('UNLINK', unpack(KEYS))
