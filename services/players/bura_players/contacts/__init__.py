"""Whom each account follows and blocks."""
