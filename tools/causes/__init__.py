"""Fitting the model that splits the gap between two moves into causes."""
