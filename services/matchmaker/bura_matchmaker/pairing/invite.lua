-- Compare-and-swap of an invitation, which also books its table if it has started.
-- Returns 'stored', 'conflict', or a refusal of the table.
local invitation = KEYS[#KEYS]
local code, old, new, booking, max_tables = unpack(ARGV)
local KEEP_SECONDS = 3600

local present = redis.call('GET', invitation) or ''
if present ~= old and present ~= new then
  return { 'conflict', '' }
end
if booking ~= '' and present ~= new then
  booking = cjson.decode(booking)
  local refusal = refusal_for(booking.players, tonumber(max_tables))
  if refusal then
    return refusal
  end
  book(booking)
end
redis.call('SET', invitation, new, 'EX', KEEP_SECONDS)
notify(code)
return { 'stored', '' }
