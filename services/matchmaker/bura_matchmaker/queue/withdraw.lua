-- Drops an account's ticket.
db.always_write()
local ticket = db.load(keys.tickets, ARGV[1])
if ticket then
  Tickets.drop(ticket)
end
