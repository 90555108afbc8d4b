"""Tensors as iree-run-module and reporters write them, and whether two of them agree."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproducers.model import Mismatch
from rules.value_types import ValueType, read_runner_type

# Relative tolerances: a few units in the last place for short floats. For f32 and f64 it covers
# reordered sums, GPU approximations of functions, and the six digits that the runner prints.
TOLERANCES = {"f8": 0.25, "bf16": 0.04, "f16": 0.01, "f32": 1e-3, "f64": 1e-3, "complex": 1e-3}
ROUNDING_MARGIN = 30  # A sum of a thousand terms rounds about this much more than its inputs do.
# In bf16 that margin alone would excuse half of a value, so an error over this share of it gets less.
LARGE_ERROR, LARGE_ERROR_MARGIN = 0.1, 3
ROWS_SHOWN = 6
BLOCK = 1 << 18  # Elements compared at a time, so that a large result is never copied whole.
ELIDED = "..."

_NUMBER = re.compile(
    r"[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|\.\d+(?:e[-+]?\d+)?|nan|inf)|true|false", re.IGNORECASE
)
_RESULT = re.compile(r"^result\[\d+\]: (?:hal\.buffer_view\n)?(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Tensor:
    values: NDArray[Any]  # Flat.
    shape: tuple[int, ...] | None = None  # None for bare numbers.
    element: str = ""
    rounding: float = 0  # How far a reporter's rounding may have moved a value.


def parse(text: str, files: Mapping[str, bytes] | None = None) -> Tensor | None:
    """None for what cannot be compared: elided values, a missing file, or no numbers at all."""
    if text.startswith("@"):
        return _load((files or {}).get(text[1:], b""))
    head, has_type, rest = text.partition("=")
    kind = read_runner_type(head) if has_type else ValueType()
    body = rest if kind.element else text
    if body.startswith("@") and kind.shape is not None:
        return from_bytes((files or {}).get(body[1:], b""), kind)
    if ELIDED in body or "@" in body:
        return None
    words = _NUMBER.findall(body.lower().replace("true", "1").replace("false", "0"))
    if kind.shape is None:
        return Tensor(_numbers(words), rounding=_rounding(words)) if words else None
    if not words and kind.count:
        return None
    values = np.array(words, dtype=float) if "f" in kind.element else _numbers(words)
    return Tensor(values, kind.shape, kind.element, 0 if files is None else _rounding(words))


def results(printed: str, written: bytes = b"") -> list[Tensor | None]:
    """`written` holds the results that are elided in `printed`, one after the other."""
    found, at = [], 0
    for line, kind in zip(_RESULT.findall(printed), elided_types(printed), strict=True):
        if kind is None or at >= len(written):
            found.append(parse(line))
            continue
        if written.startswith(np.lib.format.MAGIC_PREFIX, at):  # Runners before 2024 write only that format.
            at = written.index(b"\n", at + np.lib.format.MAGIC_LEN + 2) + 1
        size = np.dtype(storage(kind.element)).itemsize * (kind.count or 0)
        found.append(from_bytes(memoryview(written)[at : at + size], kind))
        at += size
    return found


def elided_types(printed: str) -> list[ValueType | None]:
    """For each result, its type if the runner printed only the start of it."""
    return [read_runner_type(line) if ELIDED in line else None for line in _RESULT.findall(printed)]


def storage(element: str) -> str | None:
    """NumPy's name for how a file holds such elements. None for those that are packed or have parts."""
    whole = re.fullmatch(r"([su]?i)(1|8|16|32|64)|(b?f)(16|32|64)", element)
    if whole is None:
        return None
    letter = {"ui": "u", "bf": "u", "f": "f"}.get(whole[1] or whole[3], "i")
    return f"<{letter}{max(int(whole[2] or whole[4]) // 8, 1)}"


def from_bytes(content: bytes | memoryview, kind: ValueType) -> Tensor | None:
    """A `.bin` file holds the bare elements."""
    dtype = storage(kind.element)
    if dtype is None or len(content) != np.dtype(dtype).itemsize * (kind.count or 0):
        return None
    values = np.frombuffer(content, dtype)
    if kind.element == "bf16":  # The upper half of an f32.
        values = (values.astype("<u4") << 16).view("<f4")
    return Tensor(values, kind.shape, kind.element)


def to_bytes(tensor: Tensor) -> bytes:
    if tensor.element == "bf16":
        return tensor.values.astype("<f4").view("<u2")[1::2].tobytes()
    values = _wrapped(tensor.values, tensor).astype("<u8") if tensor.values.dtype == object else tensor.values
    return values.astype(storage(tensor.element)).tobytes()


def spelt(tensor: Tensor, content: str = "") -> str:
    """As the runner takes it, such as `2x2xf32=1,2,3,4`. `content` stands in place of the numbers."""
    is_splat = tensor.values.size > 1 and bool((tensor.values == tensor.values[0]).all())
    numbers = (str(value).removesuffix(".0") for value in tensor.values[: 1 if is_splat else None])
    return f"{ValueType(tensor.shape or (), tensor.element).for_runner}={content or ','.join(numbers)}"


def differences(actual: Tensor, expected: Tensor) -> NDArray[np.bool_] | None:
    """Which elements differ; None when the shapes do. NaN equals NaN, and an infinity itself."""
    if expected.shape is not None and actual.shape is not None and _squeezed(expected) != _squeezed(actual):
        return None
    if expected.values.size not in (1, actual.values.size):
        return None
    tolerance = next((t for name, t in TOLERANCES.items() if actual.element.startswith(name)), None)
    if tolerance is None and actual.values.dtype == expected.values.dtype != object:
        return np.asarray(actual.values != expected.values)
    if tolerance is None:
        return _by_block(
            lambda got, wanted: _wrapped(got, actual) != _wrapped(wanted, actual), actual, expected
        )
    sample = expected.values[:: expected.values.size // BLOCK | 1].astype(float)
    finite = np.abs(sample[np.isfinite(sample)])
    # Sums that cancel keep the error of their terms, so it is also taken relative to a typical value.
    typical = float(np.median(finite)) if finite.size else 0
    floor = max(tolerance * typical, expected.rounding) or tolerance * 1e-3

    def differ(got: NDArray[Any], wanted: NDArray[Any]) -> NDArray[Any]:
        if np.array_equal(got, wanted):  # Much the faster test, and the usual case.
            return np.zeros(got.size, bool)
        is_close = np.isclose(got.astype(float), wanted.astype(float), tolerance, floor, equal_nan=True)
        return np.asarray(~is_close)

    return _by_block(differ, actual, expected)


def agree(actual: Tensor, expected: Tensor) -> bool:
    differing = differences(actual, expected)
    return differing is not None and not differing.any()


def is_nearer(actual: Tensor, one: Tensor, other: Tensor) -> bool:
    """For a loss of precision, where the right and the wrong value are both within tolerance."""
    with np.errstate(invalid="ignore"):
        distances = [np.nansum(np.abs(actual.values.astype(float) - each.values)) for each in (one, other)]
    return bool(distances[0] < distances[1])


def is_rounding(actual: Tensor, expected: Tensor, nudged: Tensor) -> bool:
    """Whether most values that differ also move by a like amount in `nudged`, which the reference computed
    from inputs with other last bits. An overflow may end as an infinity or as NaN, by the order of a sum."""
    differing = differences(actual, expected)
    if differing is None or not actual.values.size == expected.values.size == nudged.values.size:
        return False
    got, wanted, moved = (each.values[differing].astype(float) for each in (actual, expected, nudged))
    with np.errstate(invalid="ignore"):
        shift = np.abs(moved - wanted)
        most = np.maximum(LARGE_ERROR_MARGIN * shift, LARGE_ERROR * np.abs(wanted))
        is_explained = np.abs(got - wanted) <= np.minimum(ROUNDING_MARGIN * shift, most)
    return bool(np.mean(is_explained | ~(np.isfinite(got) | np.isfinite(wanted))) > 0.5)


def side_by_side(result: int, columns: Mapping[str, Tensor]) -> Mismatch:
    """`columns` starts with the expected values and ends with the device's."""
    expected, *_, actual = columns.values()
    differing = differences(actual, expected)
    if differing is None:
        shapes = ("x".join(map(str, t.shape or t.values.shape)) for t in columns.values())
        return Mismatch(result, actual.values.size, actual.values.size, ("", *columns), (("shape", *shapes),))
    if not differing.any():
        differing = np.asarray(actual.values != expected.values)
    first = int(np.argmax(differing))
    rows = [
        (_position(at, actual), *(_element(tensor, at) for tensor in columns.values()))
        for at in range(first, min(first + ROWS_SHOWN, actual.values.size))
    ]
    return Mismatch(result, int(differing.sum()), differing.size, ("index", *columns), tuple(rows))


def expected_flags(expected: Sequence[Tensor]) -> list[str]:
    """The runner's thresholds are absolute, so they are scaled to the largest value."""
    flags, thresholds = [], dict[str, float]()
    for tensor in expected:
        flags.append(f"--expected_output={spelt(tensor)}")
        if tensor.element in ("f16", "f32", "f64"):
            largest = float(np.nan_to_num(np.abs(tensor.values.astype(float)), posinf=0).max(initial=0))
            thresholds[tensor.element] = max(
                TOLERANCES[tensor.element] * largest, thresholds.get(tensor.element, 1e-6)
            )
    return flags + [f"--expected_{element}_threshold={limit:.3g}" for element, limit in thresholds.items()]


def _by_block(
    differ: Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]], actual: Tensor, expected: Tensor
) -> NDArray[np.bool_]:
    wanted, found = np.broadcast_to(expected.values, actual.values.shape), np.empty(actual.values.size, bool)
    for block in (slice(at, at + BLOCK) for at in range(0, found.size, BLOCK)):
        found[block] = differ(actual.values[block], wanted[block])
    return found


def _numbers(words: Sequence[str]) -> NDArray[Any]:
    """Integers stay exact beyond 2**53."""
    if all(word.lstrip("+-").isdigit() for word in words):
        return np.array([int(word) for word in words], dtype=object)
    return np.array(words, dtype=float)


def _rounding(words: Sequence[str]) -> float:
    """`0.33` is probably rounded, and `0.5` probably not."""
    decimals = max((len(word.partition(".")[2]) for word in words if "e" not in word), default=0)
    return 0.51 * 10.0**-decimals if decimals >= 2 else 0


def _wrapped(values: NDArray[Any], like: Tensor) -> NDArray[Any]:
    """Signless integers print as either -1 or 255."""
    width = re.fullmatch(r"[su]?i(\d+)", like.element)
    return values.astype(object) % (1 << int(width[1])) if width and values.dtype.kind != "f" else values


def _load(content: bytes) -> Tensor | None:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
        if array.dtype.kind not in "biuf":
            return None
        return Tensor(array.ravel().astype(int) if array.dtype == bool else array.ravel(), array.shape)
    except ValueError, EOFError, MemoryError, AttributeError:
        return None


def _squeezed(tensor: Tensor) -> tuple[int, ...]:
    return tuple(size for size in tensor.shape or () if size != 1)


def _position(at: int, tensor: Tensor) -> str:
    is_plain = tensor.shape and np.prod(tensor.shape) == tensor.values.size
    return str([int(i) for i in np.unravel_index(at, tensor.shape or ())] if is_plain else [at])


def _element(tensor: Tensor, at: int) -> str:
    if not (at < tensor.values.size or tensor.values.size == 1):
        return ""
    value = tensor.values[at % tensor.values.size]
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)
