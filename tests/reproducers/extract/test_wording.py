"""Reports that tell of their failure in few words, or whose text passed through another tracker."""

import pytest

from reproducers.extract import limits
from reproducers.model import Assumed, Kind
from tests.reproducers.extract.threads import COMPILE, ERROR, IR, best, fence, report


@pytest.mark.parametrize("title", ["arith.addf is not supported", "Unsupported op arith.addf"])
def test_an_op_that_is_not_supported_is_a_failure(title):
    assert best(fence(IR) + fence(COMPILE), title=title).kind is Kind.DIAGNOSTIC


def test_a_request_for_support_is_no_failure():
    assert not report(fence(IR), title="[RFC] Add support for an op that is not supported").readings


def test_invisible_characters_from_bugzilla_are_dropped():
    assert best(fence(IR.replace("@", "@&#8203;")) + fence(ERROR)).ir.strip() == IR


def test_scripts_that_were_not_read_are_an_assumption():
    script = fence("import iree.compiler\nprint(1)", "python")
    found = report(fence(IR) + fence(ERROR) + script * (limits.SCRIPTS + 1))
    assert [each.code for each in found.assumptions] == [Assumed.READING_LIMIT]
