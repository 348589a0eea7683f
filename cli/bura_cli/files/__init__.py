"""Reading records in, and writing reports and messages out."""
