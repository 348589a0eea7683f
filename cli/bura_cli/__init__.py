"""The `bura` command: arguments, files, printing and wiring."""
