"""Tells a slowdown from noise."""

import itertools
import math
from collections.abc import Sequence
from statistics import NormalDist, median

DOUBT = 0.003  # The chance that two equal builds look different in one test. Six clean rounds reach it.


def ratio(fast: Sequence[float], slow: Sequence[float]) -> float:
    """The median over the rounds. Both times of a round share the machine's load, which so cancels out."""
    return median(one / other for one, other in zip(slow, fast, strict=True))


def is_significant(fast: Sequence[float], slow: Sequence[float]) -> bool:
    """A one-sided Mann-Whitney test, which assumes nothing about the shape of the noise."""
    wins = sum((one > other) + (one == other) / 2 for one, other in itertools.product(slow, fast))
    pairs = len(fast) * len(slow)
    by_chance = NormalDist(pairs / 2, math.sqrt(pairs * (len(fast) + len(slow) + 1) / 12))
    return 1 - by_chance.cdf(wins - 0.5) <= DOUBT
