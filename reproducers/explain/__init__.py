"""Says where and why a program fails, and what gets a user past it."""

import time

from reproducers.explain.layer import Equipment, find_layer
from reproducers.explain.passes import find_pass
from reproducers.explain.place import Place, locate
from reproducers.explain.workarounds import find_workarounds
from reproducers.model import Cause, Explanation, InputError, Kind, Layer
from reproducers.reduce.trial import Trial
from reproducers.search.failure import Failure

__all__ = ["Equipment", "explain"]

_VERBS = {
    Kind.WRONG_RESULT: "goes wrong",
    Kind.CRASH: "crashes",
    Kind.HANG: "does not end",
}


def explain(failure: Failure, seconds: float, equipment: Equipment | None) -> Explanation:
    """What no run has shown within the time stays None.

    Without `equipment` it is brief: it does not look for the layer, and stops at the first workaround.
    """
    trial = Trial(failure, time.monotonic() + seconds)
    try:
        place = locate(trial)
        part = place.part or trial.case(trial.root)
    except InputError as error:  # It cannot be cut up. The whole can still be run in other ways.
        place, part = Place(evidence=(str(error),)), None
    culprit = find_pass(trial, trial.readable(part) if part else trial.whole)
    layer, shown = find_layer(trial, part, equipment) if part and equipment else (None, ())
    workarounds = find_workarounds(trial, place.part, culprit.name, is_brief=equipment is None)
    cause = Cause(
        build=failure.build.name,
        summary=_summary(trial, place, culprit.name, layer),
        op=place.op.title if place.op else None,
        line=place.line,
        dispatch=place.dispatch,
        pass_name=culprit.name,
        layer=layer,
        evidence=(*place.evidence, *culprit.evidence, *shown),
        reproducer=culprit.reproducer,
    )
    return Explanation(
        failure.seen.detail, cause, tuple(workarounds), not trial.has_time, failure.seen.mismatch
    )


def _summary(trial: Trial, place: Place, pass_name: str | None, layer: Layer | None) -> str:
    """Empty if nothing is known."""
    line = f" (line {place.line})" if place.line else ""
    named = f"{len(place.partners)} other ops" if len(place.partners) > 2 else " and ".join(place.partners)
    partners = f" together with {named}" if named else ""
    where = [
        *([f"at {place.op.title}{line}{partners}"] if place.op else []),
        *([f"in the pass {pass_name}"] if pass_name else []),
    ]
    verb = _VERBS.get(trial.whole.kind or Kind.DIAGNOSTIC, "fails")
    sentences = [f"It {verb} {', '.join(where)}."] if where else []
    if layer:
        sentences.append(
            f"The evidence points to {'the ' * (' ' not in (name := layer.replace('-', ' ')))}{name}."
        )
    return " ".join(sentences)
