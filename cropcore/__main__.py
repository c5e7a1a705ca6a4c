"""`python -m cropcore` is the `cropcore` command."""

from cropcore.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
