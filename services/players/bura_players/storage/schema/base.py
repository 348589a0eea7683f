"""What the tables share."""

from sqlalchemy import BigInteger, Integer, MetaData, Text

metadata = MetaData()

# Byte order is quicker to compare, and a new C library cannot change it under an index.
Id = Text().with_variant(Text(collation="C"), "postgresql")
Position = BigInteger().with_variant(Integer(), "sqlite")  # There, INTEGER makes it the rowid.
