"""The plain data that moves through a triage: thread -> readings -> runs -> observations -> verdict."""

from reproducers.model.assumptions import COSTS, Ask, Assumed, Assumption, Claim, Reason, most_claimable
from reproducers.model.cause import Cause, Explanation, Layer, Workaround
from reproducers.model.errors import BuildUnavailable, InfrastructureError, InputError, LinkError, OutOfTime
from reproducers.model.report import BrokenLink, Expectation, Reading, Report, Sighting, Symptom
from reproducers.model.run import Mismatch, Observation, Outcome, Range, Run, Stretch, Witness, stretches_in
from reproducers.model.thread import REPO_NAME, IssueRef, Post, Thread
from reproducers.model.verdict import Duplicate, Edge, Finding, Status, Suspect, Verdict
from rules.model import Command, Kind, Rewrite, Signature, Stage, Translation

__all__ = [
    "COSTS",
    "REPO_NAME",
    "Ask",
    "Assumed",
    "Assumption",
    "BrokenLink",
    "BuildUnavailable",
    "Cause",
    "Claim",
    "Command",
    "Duplicate",
    "Edge",
    "Expectation",
    "Explanation",
    "Finding",
    "InfrastructureError",
    "InputError",
    "IssueRef",
    "Kind",
    "Layer",
    "LinkError",
    "Mismatch",
    "Observation",
    "OutOfTime",
    "Outcome",
    "Post",
    "Range",
    "Reading",
    "Reason",
    "Report",
    "Rewrite",
    "Run",
    "Sighting",
    "Signature",
    "Stage",
    "Status",
    "Stretch",
    "Suspect",
    "Symptom",
    "Thread",
    "Translation",
    "Verdict",
    "Witness",
    "Workaround",
    "most_claimable",
    "stretches_in",
]
