"""Threads and verdicts to store, spelt briefly."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.weekly.week import Week
from reproducers import model
from reproducers.model import Kind, Observation, Outcome, Reason, Stage, Status, Stretch, Verdict

BUILDS = tuple(f"3.{minor}.0" for minor in range(30))
OUTCOMES = {"p": Outcome.PASS, "f": Outcome.FAIL, "o": Outcome.OTHER, "s": Outcome.SKIP}
WEEK = Week(datetime(2025, 3, 3, tzinfo=UTC))  # 2025-W10
BEFORE, DURING, AFTER = (WEEK.start + timedelta(days=days) for days in (-3, 2, 8))
NEEDS_IR = Verdict(Status.NO_REPRODUCER, "iree", reason=Reason.IR_MISSING)


def thread(number, title="", repo="iree-org/iree", filed=None, **fields):
    post = model.Post("It fails.", "someone", filed or datetime(2024, 1, 1, tzinfo=UTC) + timedelta(number))
    return model.Thread(title or f"Bug {number}", (post,), repo, number, **fields)


def signature(name="sig", category="legalization", component="codegen"):
    title = f"failed to legalize {name}"
    return model.Signature(
        name, title, category, Kind.DIAGNOSTIC, Stage.COMPILE, component, "No pattern fits."
    )


def history(outcomes, found=None, **fields):
    """One letter a build: (p)ass, (f)ail, (o)ther, (s)kip, or `.` for not tried."""
    stretches = []
    for run in re.finditer(r"f([f.]*f)?", outcomes):
        first, last = run.start(), run.end() - 1
        passed, passes = outcomes.rfind("p", 0, first), outcomes.find("p", last)
        introduced = (BUILDS[passed], BUILDS[first]) if passed >= 0 else None
        fixed = (BUILDS[last], BUILDS[passes]) if passes >= 0 else None
        stretches.append(Stretch(BUILDS[first], BUILDS[last], introduced, fixed))
    statuses = {"f": Status.REPRODUCES, "p": Status.FIXED, "o": Status.CHANGED}
    status = (statuses if stretches else {"p": Status.NOT_REPRODUCED}).get(outcomes[-1], Status.INCONCLUSIVE)
    led_with = (
        stretches[-1 if status is Status.REPRODUCES else 0] if stretches else Stretch("", "", None, None)
    )
    suspects = (model.Suspect("0123456789abcdef", "Rework vector lowering (#42)", ("touches the pass",)),)
    defaults = {
        "kind": Kind.DIAGNOSTIC,
        "signature": found or signature(),
        "reason": Reason.UNKNOWN_SYNTAX if status is Status.INCONCLUSIVE else None,
        "latest": BUILDS[len(outcomes) - 1],
        "introduced": stretches[0].introduced if stretches else None,
        "fixed": stretches[0].fixed if stretches else None,
        "stretches": tuple(stretches),
        "timeline": tuple(
            Observation(b, OUTCOMES[o]) for b, o in zip(BUILDS, outcomes, strict=False) if o != "."
        ),
        "builds": BUILDS[: len(outcomes)],
        "edges": tuple(
            model.Edge(name, builds, "iree-org/iree", (f"v{builds[0]}", f"v{builds[1]}"), suspects)
            for name, builds in (("introduced", led_with.introduced), ("fixed", led_with.fixed))
            if builds
        ),
    }
    return Verdict(status, "iree", **defaults | fields)


def hostile_stories(text):
    """Issues for every list of a report, with `text` wherever a stranger's words can end up."""
    found = replace(signature(text, text, text), message=text, failing_pass=text, ops=(text,), frames=(text,))
    mismatch = model.Mismatch(0, 1, 1, (text,), ((text,),))
    fields = {
        "explanation": text,
        "unknown_syntax": text,
        "reported_log": text,
        "origin": text,
        "notes": (text,),
        "gaps": (text,),
        "findings": (model.Finding("note", text, mismatch=mismatch),),
        "broken_links": (model.BrokenLink(text, text),),
        "upgraded": model.Translation(text, (model.Command("iree-compile", (text,)),)),
        "witness": model.Witness(text, text, True),
        "assumptions": (model.Assumption(model.Assumed.DROPPED_FLAG, text),),
        "cause": model.Cause(text, text, text, 1, text, text, model.Layer.RUNTIME, (text,)),
        "workarounds": (model.Workaround(text, (text,)),),
        "duplicates": (model.Duplicate("iree-org/iree#2", text, text),),
    }
    for number, outcomes in enumerate(("pf", "fpf", "fp", "fo", "ss"), 1):
        verdict = history(outcomes, found, **fields)
        timeline = tuple(replace(seen, detail=text, log=text, run_key="run") for seen in verdict.timeline)
        edges = tuple(
            replace(edge, suspects=(model.Suspect("abc", text, (text,)),)) for edge in verdict.edges
        )
        issue = replace(thread(number, text), posts=(model.Post(text),))
        yield issue, replace(verdict, timeline=timeline, edges=edges)
