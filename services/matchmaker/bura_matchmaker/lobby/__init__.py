"""What lets players see and reach one another: account streams, open tables, contacts and bots."""
