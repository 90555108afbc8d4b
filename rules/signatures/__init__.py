"""What identifies a failure across paths, names, shapes and builds."""

from rules.signatures.match import compare
from rules.signatures.program import describe, sharpen
from rules.signatures.rejected import rejection
from rules.signatures.signature import classify

__all__ = ["classify", "compare", "describe", "rejection", "sharpen"]
