"""`python -m bura_cli` is the `bura` command."""

from bura_cli.main import main

if __name__ == "__main__":
    main()
