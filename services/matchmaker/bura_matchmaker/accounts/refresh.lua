-- If the refresh token is the account's, puts off its expiry and returns its name.
local refresh_digest, keep_ms = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], 'refresh:' .. refresh_digest) == 1 then
  redis.call('PEXPIRE', KEYS[1], keep_ms)
  return redis.call('HGET', KEYS[1], 'name')
end
