-- Deletes a tournament that SQL has confirmed as finished.
local id = ARGV[1]
local plan = db.load(tournament_keys.plans, id)
db.always_write()
if not plan then
  return
end
for _, member in ipairs(db.starting_with(tournament_keys.roster, id .. '|player|')) do
  redis.call('HDEL', tournament_keys.entries, id .. '|' .. db.id_in(member))
end
for _, account in ipairs(Plans.accounts_in(id)) do
  Entries.drop_unused_name(account)
end
Entries.drop_unused_name(plan.maker)
for _, set in ipairs({ tournament_keys.roster, tournament_keys.ranks, tournament_keys.waiting }) do
  redis.call('ZREMRANGEBYLEX', set, '[' .. id .. '|', '(' .. id .. '|\255')
end
redis.call('HDEL', tournament_keys.counts, id .. '|matches', id .. '|entries')
redis.call('HDEL', tournament_keys.plans, id)
redis.call('HDEL', tournament_keys.versions, id)
