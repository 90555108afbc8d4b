"""Root could make the sandbox's other namespaces without a user namespace."""

import subprocess
import sys

RUN = """
import sys
from pathlib import Path
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import Access, Job, Limits
Sandbox(Path(sys.argv[1]), Limits()).run(Job(("sh", "-c", ":")), Access())
"""


def test_root_runs_nothing_when_user_namespaces_are_off(services):
    # The limit holds only inside this namespace.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    command = ["unshare", "--map-root-user", "sh", "-c", script, "-", sys.executable, "-c", RUN]
    done = subprocess.run([*command, services.support.bubblewrap()], capture_output=True, text=True)
    assert done.returncode and "user namespaces must be allowed" in done.stderr
