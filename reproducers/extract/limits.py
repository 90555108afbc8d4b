"""How much is read. Each limit is above what people really bring; docs/reading.md lists them."""

MB = 1024 * 1024

THREAD_BYTES = 256 * MB  # A file, or all the posts of a thread.
DOWNLOAD_BYTES = 128 * MB  # One link. GitHub's attachments stop at 25 MB and its blobs at 100 MB.
UNPACKED_BYTES = 256 * MB  # Everything that a thread's links hold, after unpacking.
ARCHIVE_MEMBERS = 1000
LINKS = 12
PIECES = 50_000  # Stretches of prose, IR, commands and output. GitHub allows 2,500 comments.
COMMANDS = 200
PROGRAMS = 50  # Stretches of IR that are weighed as reproducers.
READINGS = 12  # Pairs of a program and a command that are run.
ALTERNATIVES = 12  # Bolder guesses that are run when none of those has a witness.
RIVAL_COMMANDS = 6  # For one program.
CHAIN = 16  # Tools that feed each other.
SCRIPTS = 8
COMMAND_CHARS = 256 * 1024
FRAGMENT_CHARS = MB
SCRIPT_CHARS = MB
TEXT_CHARS = 256 * 1024  # What is read of one stretch of prose or output.
