"""`python -m bot` is `triage`."""

from bot.cli.main import main

main()
