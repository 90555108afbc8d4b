"""1,000 deliveries, 20 `kill -9`s and a full disk, on SQLite and on PostgreSQL with three workers."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.bot import chaos
from tests.databases import running_postgres


def measure(name, postgres, workers, options):
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        outcome = chaos.run(
            Path(folder),
            postgres,
            workers,
            options.deliveries,
            options.kills,
            options.full_seconds,
            options.seed,
        )
    print(f"{name}: {outcome.deliveries} deliveries on {outcome.issues} issues, {outcome.commands} commands")
    for kind, count in sorted(outcome.trouble.items()):
        print(f"  {count:5}  {kind}")
    print(f"  lost {outcome.lost or 0}, doubled {outcome.doubled or 0}, failed jobs {outcome.failed_jobs}")
    print(f"  {time.monotonic() - started:.0f} s", flush=True)
    return bool(outcome.lost or outcome.doubled or outcome.failed_jobs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--full-seconds", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    failed = measure("SQLite", None, 0, options)
    with running_postgres() as folder:
        failed |= measure("PostgreSQL, three workers", folder, 3, options)
    sys.exit(failed)


if __name__ == "__main__":
    main()
