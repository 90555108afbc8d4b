"""Carries out `/triage` commands."""

import logging
from dataclasses import replace

from bot import markdown
from bot.github.commands import Command, Verb, command_line, parse
from bot.github.comments import MAX_CHARACTERS, post_once, publish
from bot.jobs.context import Context
from bot.jobs.model import Job, RunCommand, VetCommand
from db import checks
from reproducers.model import InputError

log = logging.getLogger(__name__)

ACCEPTED, DONE, REFUSED = "eyes", "rocket", "confused"
LONGEST_TEST = MAX_CHARACTERS // 4  # Its fence can be as long again, twice.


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
    context.submit(Job(f"command {comment.id}", RunCommand(task.repo, task.number, comment.id, command)))
    _react(context, task, ACCEPTED)


def run(context: Context, task: RunCommand) -> None:
    conversation = context.read(task)
    if conversation is None:
        return
    thread, triager, command = conversation.thread(), context.triager, task.command
    options = replace(triager.options, device=command.device, bounds=command.bounds)
    try:
        if command.verb is Verb.REDUCE:
            test = triager.reduce(thread, options, context.settings.automation.reduce_seconds)
            _reply(context, task, _reduced(test))
        else:
            verdict = triager.triage(thread, options)
            if context.posts:
                publish(triager.settings, triager.engine, thread, verdict, asked=True)
    except InputError as error:
        _reply(context, task, f"`/triage {command.verb}` could not be done. {markdown.text(str(error))}")
        _react(context, task, REFUSED)
    else:
        _react(context, task, DONE)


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


def _reduced(test: str) -> str:
    if len(test) > LONGEST_TEST:
        return f"The reduced test still has {len(test):,} characters. `triage reduce` prints it."
    return f"A reduced test that fails the same way:\n\n{markdown.fence(test, 'mlir', LONGEST_TEST)}"


def _react(context: Context, task: VetCommand | RunCommand, reaction: str) -> None:
    if context.posts:
        context.api(task.repo).react(task.comment_id, reaction)


def _reply(context: Context, task: VetCommand | RunCommand, body: str) -> None:
    if context.posts:
        post_once(context.settings, task.repo, task.number, f"reply to {task.comment_id}", body)
