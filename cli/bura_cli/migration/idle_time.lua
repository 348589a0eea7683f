-- Returns the seconds since a key was last read or written, without touching it. Returns nothing for
-- a key that is not there, or where Redis keeps no such time.
local seconds = redis.pcall('OBJECT', 'IDLETIME', KEYS[1])
return type(seconds) == 'number' and seconds
