"""Carries out `/triage` commands."""

import logging
from collections.abc import Callable
from dataclasses import replace

from bot import markdown
from bot.bisect import reply as slowdown
from bot.comment.explanation import render_explanation
from bot.compare import pull_request
from bot.github.commands import Command, Verb, command_line, parse
from bot.github.comments import MAX_CHARACTERS, post_once, publish
from bot.jobs.context import Context
from bot.jobs.model import Job, ReportFailure, RunCommand, VetCommand
from bot.triager import Options
from db import checks
from reproducers.model import InputError, Reason, Thread

log = logging.getLogger(__name__)

ACCEPTED, DONE, REFUSED = "eyes", "rocket", "confused"
LONGEST_TEST = MAX_CHARACTERS // 4  # Its fence can be as long again, twice.
# Neither gives the error, which can name the operator's hosts and files.
LATE = "This command has failed several times because of trouble on the bot's side. It will be tried again."
GIVEN_UP = (
    "This command failed every time and was given up. The bot's operator can find the cause in its log."
)

Asked = VetCommand | RunCommand | ReportFailure


def vet(context: Context, job: Job, task: VetCommand) -> None:
    """A stranger's command gets no answer, so that no one can make the bot write."""
    if not context.may_cause_work(task.repo, task.account, job):
        log.info(
            "The account's allowance is used up, so the command is dropped", extra={"account": task.account}
        )
        return
    conversation = context.read(task)
    comment = conversation and next((c for c in conversation.comments if c.id == task.comment_id), None)
    if not conversation or not comment or not (line := command_line(comment.text)):
        return
    task = VetCommand(
        conversation.repository.full_name, conversation.issue.number, comment.id, comment.author
    )
    is_maintainer = context.api(task.repo).can_triage(comment.author)
    if not is_maintainer and (not comment.author or comment.author != conversation.issue.author):
        log.info("A stranger's command is ignored", extra={"account": comment.author})
        return
    try:
        command = _permitted(context, parse(line), is_maintainer)
        if not is_maintainer and checks.load(context.engine, conversation.thread().key).device:
            raise InputError("Only a maintainer can replace a verdict from a real GPU.")
    except InputError as error:
        _react(context, task, REFUSED)
        if is_maintainer:
            _reply(context, task, str(error))
        return
    if command.verb is Verb.IGNORE:  # The comment itself is the record.
        _react(context, task, DONE)
        return
    accepted = RunCommand(task.repo, task.number, comment.id, command, comment.author)
    context.submit(Job(f"command {comment.id}", accepted))
    _react(context, task, ACCEPTED)


def run(context: Context, task: RunCommand) -> None:
    conversation = context.read(task)
    if conversation is None:
        return
    command = task.command
    options = replace(context.triager.options, device=command.device, bounds=command.bounds)
    try:
        thread = conversation.whole_thread(context.settings)
        if reply := ACTIONS[command.verb](context, thread, options):
            _reply(context, task, reply)
    except InputError as error:
        _reply(context, task, f"`/triage {command.verb}` could not be done. {markdown.text(str(error))}")
        _react(context, task, REFUSED)
    else:
        _react(context, task, DONE)


def report_failure(context: Context, task: RunCommand, will_retry: bool) -> None:
    """In a job of its own, since it may be GitHub that is failing."""
    report = ReportFailure(task.repo, task.number, task.comment_id, will_retry)
    context.submit(Job(f"command {task.comment_id} {'late' if will_retry else 'given up'}", report))


def answer_failure(context: Context, task: ReportFailure) -> None:
    if task.will_retry:
        _reply(context, task, LATE, "delay of")
    else:
        _reply(context, task, GIVEN_UP)
        _react(context, task, REFUSED)


def _triage(context: Context, thread: Thread, options: Options) -> str:
    verdict = context.triager.triage(thread, options)
    if context.posts:
        publish(context.settings, context.engine, thread, verdict, asked=True)
    return ""


def _bisect(context: Context, thread: Thread, options: Options) -> str:
    """A report of slowness tells of no failure, so it gets timings and no verdict."""
    if context.triager.read(thread, options).reason is Reason.NO_BUG_REPORT:
        return slowdown.reply(context.triager, thread, options)
    return _triage(context, thread, options)


def _explain(context: Context, thread: Thread, options: Options) -> str:
    found = context.triager.explain(thread, options, context.settings.automation.reduce_seconds)
    return render_explanation(thread, found)


def _compare(context: Context, thread: Thread, options: Options) -> str:
    return pull_request.reply(context.triager, thread)


def _reduce(context: Context, thread: Thread, options: Options) -> str:
    test = context.triager.reduce(thread, options, context.settings.automation.reduce_seconds)
    if len(test) > LONGEST_TEST:
        return f"The reduced test still has {len(test):,} characters. `triage reduce` prints it."
    return f"A reduced test that fails the same way:\n\n{markdown.fence(test, 'mlir', LONGEST_TEST)}"


# Each returns the Markdown of its reply, or nothing. The message of an InputError is replied as text.
ACTIONS: dict[Verb, Callable[[Context, Thread, Options], str]] = {
    Verb.RERUN: _triage,
    Verb.BISECT: _bisect,
    Verb.EXPLAIN: _explain,
    Verb.COMPARE: _compare,
    Verb.REDUCE: _reduce,
}


def _permitted(context: Context, command: Command, is_maintainer: bool) -> Command:
    """With its device named as a worker names it. Raises InputError, whose message is safe Markdown."""
    if not is_maintainer and command != Command(Verb.RERUN):
        raise InputError("That needs triage rights.")
    if not command.device:
        return command
    offered = context.devices()
    wanted = "" if command.device.lower() == "gpu" else command.device.lower()
    if fitting := [device for device in offered if wanted in device.lower()]:
        return replace(command, device=fitting[0])
    choice = ", ".join(map(markdown.code, offered)) or "none"
    raise InputError(f"No worker has that device. Devices on offer: {choice}.")


def _react(context: Context, task: Asked, reaction: str) -> None:
    if context.posts:
        context.api(task.repo).react(task.comment_id, reaction)


def _reply(context: Context, task: Asked, body: str, kind: str = "reply to") -> None:
    if context.posts:
        post_once(context.settings, task.repo, task.number, f"{kind} {task.comment_id}", body)
