-- Drops an account's ticket.
always_write()
local ticket = load(tickets, ARGV[1])
if ticket then
  drop_ticket(ticket)
end
