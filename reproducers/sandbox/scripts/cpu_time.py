"""Runs a command without its output, and prints the CPU seconds that it and its children took."""

import os
import sys

silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced), 0)
print(usage.ru_utime + usage.ru_stime)
sys.exit(bool(status))
