"""The compiled core: Bura on bit sets. Tests hold it equal to `bura_rules`. It has no stakes."""
