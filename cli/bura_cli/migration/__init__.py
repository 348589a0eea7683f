"""Taking an earlier release's data to the present format. Only this package knows the old ones."""
