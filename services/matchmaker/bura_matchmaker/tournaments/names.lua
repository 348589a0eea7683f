-- Reads, keeps or erases the names of those in unfinished tournaments.
local action, names, found = ARGV[1], keys['entrant-names'], {}
if action == 'read' then
  for index = 2, #ARGV do
    found[index - 1] = redis.call('HGET', names, ARGV[index])
  end
elseif action == 'keep' then
  for account, name in pairs(cjson.decode(ARGV[2])) do
    if Entries.takes_part(account) then
      redis.call('HSET', names, account, name)
    end
  end
else -- 'erase'
  db.always_write()
  redis.call('HDEL', names, ARGV[2])
end
return found
