-- Returns the codes of the invitations that an account's stream shows, each after the account's id.
local involved, prefix, MAX_LISTED = KEYS[1], ARGV[1] .. '|', 1000
return redis.call('ZRANGE', involved, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', 'LIMIT', 0, MAX_LISTED)
