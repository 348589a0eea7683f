-- Puts staged keys in place. KEYS are pairs of a staged name and a live one. A repeat changes nothing.
for index = 1, #KEYS, 2 do
  local staged, live = KEYS[index], KEYS[index + 1]
  if redis.call('EXISTS', staged) == 1 then
    redis.call('UNLINK', live) -- RENAME would free a large key in the foreground.
    redis.call('RENAME', staged, live)
  end
end
