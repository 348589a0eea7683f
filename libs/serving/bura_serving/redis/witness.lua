-- Writes the witness key if it is missing. Returns whether it was, and how many keys are beside it.
return { redis.call('SETNX', KEYS[1], ARGV[1]), redis.call('DBSIZE') }
