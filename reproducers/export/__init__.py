"""A reproducer for use away from the bot: as commands to paste, or as a folder to run."""
