-- Reads what a change starts from: a tournament, the entries of some accounts, and that of a partner code.
-- It can also draw a number for a new entry, so that players who enter at once do not conflict.
local id, draws, code, found = ARGV[1], ARGV[2] == '1', ARGV[3], {}
local plan = Plans.shown(id)
if not plan then
  return { now, false, found, 0 }
end
found[1] = Entries.with(id, 'code', code) or nil
for index = 4, #ARGV do
  found[#found + 1] = Entries.with(id, 'player', ARGV[index]) or nil
end
return { now, plan, found, draws and redis.call('HINCRBY', tournament_keys.counts, id .. '|entries', 1) or 0 }
