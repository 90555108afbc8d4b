"""Triages many threads at once, then finds their duplicates and posts."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from msgspec.structs import replace as replace_fields
from sqlalchemy.exc import SQLAlchemyError

from bot import duplicates
from bot.github.comments import fails_though_closed, is_actionable, is_published, publish
from bot.github.threads import read_thread
from bot.github.transport import Refused
from bot.remedies import explained
from bot.scan.mirror import patiently
from bot.scan.model import Group, Row
from bot.scan.table import Spool, row_of
from bot.triager import Triager
from db import checks, verdicts, what_ifs
from db.erasure import erase
from reproducers.model import InfrastructureError, InputError, Thread, Verdict

log = logging.getLogger(__name__)

# A search waits on one build at a time, and on downloads, so each core needs several issues.
ISSUES_PER_CORE = 2


class Scan:
    def __init__(self, triager: Triager, again: bool = False, post: bool = False) -> None:
        self._triager, self._again, self._post = triager, again, post
        self._next_post = 0.0
        self.triaged = 0  # Those that had changed.

    def run(self, threads: Iterable[Thread | Row], results: Spool, progress: Callable[[Row], None]) -> None:
        with Spool() as checked:
            for row, was_triaged in self._check_all(threads, progress):
                checked.add(row)
                self.triaged += was_triaged
            # Only now is each issue's twin sure to be stored.
            for row in checked:
                results.add(self._finish(row) if row.status else row)

    def _check_all(
        self, threads: Iterable[Thread | Row], progress: Callable[[Row], None]
    ) -> Iterator[tuple[Row, bool]]:
        """In the order given. Behind a slow issue only small rows wait, never threads."""
        width = ISSUES_PER_CORE * len(os.sched_getaffinity(0))
        free = threading.Semaphore(width)
        pending: deque[Future[tuple[Row, bool]]] = deque()

        def finished(future: Future[tuple[Row, bool]]) -> None:
            free.release()
            progress(future.result()[0])

        with ThreadPoolExecutor(width) as pool:
            for thread in threads:
                free.acquire()
                pending.append(pool.submit(self._check, thread))
                pending[-1].add_done_callback(finished)
                while pending and pending[0].done():
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def _check(self, thread: Thread | Row) -> tuple[Row, bool]:
        """Also says whether it had to be triaged."""
        if isinstance(thread, Row):
            return thread, False
        triager = self._triager
        try:
            is_kept = not self._again or checks.load(triager.engine, thread.key).device
            current = triager.current(thread, triager.options) if is_kept else None
            return row_of(thread, current or triager.triage(thread, triager.options)), current is None
        except Exception as error:  # One issue must not cost the rest.
            if not isinstance(error, InputError | InfrastructureError | OSError | SQLAlchemyError):
                log.exception("%s met a bug in triage", thread.key)
            group = Group.NOT_TRIAGED if isinstance(error, InputError) else Group.FAULT
            return Row(thread.key, group, explained(error) or repr(error), thread.title, thread.path), False

    def _finish(self, row: Row) -> Row:
        load = what_ifs.load if row.is_what_if else verdicts.load
        stored = load(self._triager.engine, row.key) if row.signature or self._post else None
        if stored is None:
            return row
        thread, verdict = stored
        if thread.is_open:
            twins = duplicates.find(self._triager.engine, thread, verdict)
            row = replace(row, duplicates=tuple(twin.key for twin in twins))
        try:
            return replace(row, comment_url=self._publish(thread, verdict)) if self._post else row
        except (InputError, InfrastructureError) as error:
            group = Group.FAULT if isinstance(error, InfrastructureError) else row.group
            return replace(row, group=group, detail=f"{row.detail} Not posted: {error}")

    def _publish(self, stored: Thread, verdict: Verdict) -> str | None:
        triager = self._triager
        check = checks.load(triager.engine, stored.key)
        if (
            check.device
            or verdict.is_what_if
            or is_published(triager.engine, stored)
            or not (check.commented or is_actionable(stored, verdict) or fails_though_closed(stored, verdict))
        ):
            return None
        time.sleep(max(0, self._next_post - time.monotonic()))
        # Pacing takes hours on a large backlog, and the issue may have moved on.
        thread = self._read_again(stored)
        if thread.repo != stored.repo:
            raise InputError(f"it is now {thread.key}.")
        # A scan never asks reporters for anything.
        settings = replace_fields(
            triager.settings, automation=replace_fields(triager.settings.automation, ask=False)
        )
        verdict = triager.check(thread, triager.options)
        try:
            url = patiently(lambda: publish(settings, triager.engine, thread, verdict, asked=False))
        finally:  # Also after a refusal, which may be for posting too quickly.
            self._next_post = time.monotonic() + triager.settings.github.seconds_between_scan_posts
        log.info("%s: %s", thread.key, url or "nothing to post")
        return url

    def _read_again(self, stored: Thread) -> Thread:
        try:
            return patiently(lambda: read_thread(self._triager.settings, stored.repo, stored.number or 0))
        except Refused as refusal:
            if refusal.status == 410:  # A 404 can also mean that the whole repository is out of sight.
                erase(self._triager.engine, stored.key)
            raise
