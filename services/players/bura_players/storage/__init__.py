"""The SQL database. Its functions block, and each takes a connection from `Database`."""
