"""Conversions between the rules and the API's messages."""
