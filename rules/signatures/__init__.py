"""What identifies a failure across paths, names, shapes and builds."""

from rules.signatures.match import compare, from_reported, is_quoted_in
from rules.signatures.program import describe, sharpen
from rules.signatures.rejected import is_new_check, rejection
from rules.signatures.signature import classify, is_assertion

__all__ = [
    "classify",
    "compare",
    "describe",
    "from_reported",
    "is_assertion",
    "is_new_check",
    "is_quoted_in",
    "rejection",
    "sharpen",
]
