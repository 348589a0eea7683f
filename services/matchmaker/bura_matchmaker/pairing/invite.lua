-- Replaces an invitation if it is still the one that was read, and books its table if it has started.
-- Returns 'stored', 'conflict', or an objection to the table.
local invitation = KEYS[11]
local code, old, new, booking, most_tables = unpack(ARGV)
local KEEP_SECONDS = 3600

local present = redis.call('GET', invitation) or ''
if present ~= old and present ~= new then
  return { 'conflict', '' }
end
if booking ~= '' and present ~= new then
  booking = cjson.decode(booking)
  local objection = objection_to(booking.players, tonumber(most_tables))
  if objection then
    return objection
  end
  book(booking)
end
redis.call('SET', invitation, new, 'EX', KEEP_SECONDS)
wake(code)
return { 'stored', '' }
