"""Copying the database out and in again."""
