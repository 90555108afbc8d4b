"""Every entry of the YAML tables is checked by its own example."""

import pytest

from rules.signatures import classify
from rules.signatures.tables import Source, classes, folded, normalised, renamed, wording


@pytest.mark.parametrize(
    "entry", [entry for entry in classes() if entry.source is not Source.HANG], ids=lambda entry: entry.name
)
def test_a_class_holds_its_example(entry):
    signature = classify(entry.example)
    assert (signature.category, signature.stage) == (entry.name, entry.stage)
    assert signature.component and signature.explanation.endswith(".")
    assert not (entry.shared_by and signature.specific)


def test_classes_are_named_once_and_each_source_ends_in_one_that_takes_anything():
    assert len({entry.name for entry in classes()}) == len(classes())
    assert {entry.source: entry.match for entry in classes()} == dict.fromkeys(Source, "")


@pytest.mark.parametrize("entry", wording().renames, ids=lambda entry: entry.before)
def test_renames(entry):
    assert renamed(entry.before) == entry.after == renamed(entry.after)


@pytest.mark.parametrize("entry", wording().normalise, ids=lambda entry: entry.before)
def test_normalisation(entry):
    assert normalised(entry.before) == entry.after


def test_folded_patterns_break_only_after_a_bar():
    assert " " not in folded(wording().common_frames).pattern
