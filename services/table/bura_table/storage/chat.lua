-- Adds a message to a table's chat. The chat closes when the log is packed.
-- Returns 'closed', 'wait' and for how long, or 'done' and the message's number.
local log, chat, channel = unpack(KEYS)
local MESSAGES_KEPT, MS_PER_MESSAGE, BURST = 50, 2000, 5

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function say(seat, request, text)
  local messages = cjson.decode(redis.call('HGET', chat, 'messages') or '[]')
  for _, message in ipairs(messages) do
    if message.seat == seat and message.request == request then
      return { 'done', message.number }
    end
  end
  -- A rate limit by GCRA: `paid_until` is the seat's theoretical arrival time.
  local paid_until = math.max(tonumber(redis.call('HGET', chat, 'paid:' .. seat)) or 0, now)
  if paid_until - now > (BURST + 1) * MS_PER_MESSAGE then -- The clock has been stepped back.
    paid_until = now
  end
  local early = paid_until - now - (BURST - 1) * MS_PER_MESSAGE
  if early > 0 then
    return { 'wait', early }
  end
  local number = redis.call('HINCRBY', chat, 'count', 1)
  table.insert(messages, { number = number, seat = seat, request = request, text = text })
  if #messages > MESSAGES_KEPT then
    table.remove(messages, 1)
  end
  redis.call('HSET', chat, 'messages', cjson.encode(messages), 'paid:' .. seat, paid_until + MS_PER_MESSAGE)
  return { 'done', number }
end

if redis.call('EXISTS', log) == 0 then
  return { 'closed', 0 }
end
local outcome = say(tonumber(ARGV[1]), ARGV[2], ARGV[3])
if outcome[1] == 'done' then
  -- The time, not a count: after a rollback a count could repeat.
  redis.call('HSET', chat, 'version', time[1] .. '.' .. time[2])
  redis.call('SPUBLISH', channel, 'C')
end
return outcome
