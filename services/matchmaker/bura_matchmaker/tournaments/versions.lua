-- Returns the ids of the tournaments that Redis has, and their versions.
local ids, versions = redis.call('HKEYS', keys['tournament-plans']), {}
for index, id in ipairs(ids) do
  versions[index] = redis.call('HGET', keys['tournament-versions'], id) or '0'
end
return { ids, versions }
