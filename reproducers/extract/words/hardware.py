"""The particular GPU, driver or phone that a report is about."""

import re
from collections.abc import Iterable
from itertools import islice

from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance, any_of
from rules.toolchains import LAVAPIPE

_FAMILIES = (
    r"RDNA ?\d|(?:Radeon )?RX ?\d{3,4}|Radeon|RADV|AMDVLK|Steam Deck",
    r"(?:GeForce )?[RG]TX ?\d{2,4}|GeForce|Quadro|Tesla|Jetson",
    r"Adreno|Mali|PowerVR|Snapdragon|Pixel \d|Galaxy|Android|Raspberry Pi|Windows on Arm",
    r"iPhone|iOS|MoltenVK|M\d (?:Mac\w*|Pro|Max|Ultra)|Apple (?:M\d|Silicon)",
    r"Intel (?:Arc|Iris|UHD)|Arc [A-Z]\d{3}|integrated GPU|iGPU|APU",
    r"(?:NVIDIA|AMD|Intel|Qualcomm|ARM)(?= (?:\w+ )?(?:GPU|card|driver|hardware|laptop))",
)
# New models keep coming, so any word of their shape counts: A6000, T4, L40S, MI300X, gfx1100, 7900 XTX.
_MODELS = (
    r"(?-i:(?!B?F\d|[SU]?I\d|INT\d|FP\d|X86|O\d\b|AVX|SSE|RV\d|RNN|GPT|PR\d)[A-Z]{1,2}\d{1,4}[A-Z]{0,3})",
    r"gfx\d{3,4}\w?|\d{3,4} ?(?:XTX?|Ti|Super|M\b)|[1-9]0[5-9]0(?! ?(?:elem|x|by|row|val))",
)
_NAMED = re.compile(rf"({cues.phrases(*_FAMILIES, *_MODELS)})(?!\w|-unknown|\.\d)", re.IGNORECASE)
_TIED = re.compile(rf"\b(?:on|my|our|using|only|with) (?:[\w-]++ ){{0,3}}?{_NAMED.pattern}", re.IGNORECASE)
_ANY_DEVICE = any_of(r"(?:any|every|all) (?:\w+ ){0,4}?(?:device|GPU|card|driver)s?\b|swiftshader")
_MOST_MENTIONS = 100  # Of lavapipe, that are looked at.
_LAVAPIPE = any_of(r"l(?:ava|lvm)pipe")
_SHOWS_IT = any_of(r"shows? (?:it|this)\b|the same\b")
_ASKS = any_of(r"(?:if|whether|you)\b")


def read_hardware(title: str, proses: Iterable[str]) -> str:
    """Only hardware that the failure is tied to: one that is merely listed or said to work is not.

    It is LAVAPIPE if the failure is said to show there, whatever else is named.
    """
    texts = (cues.without_code(prose.partition("### Version information")[0]) for prose in proses)
    said = [sentence for text in texts for sentence in cues.sentences(text)]
    mentions = (found for text in (title, *said) for found in _LAVAPIPE.finditer(text))
    if any(map(_is_said_to_fail, islice(mentions, _MOST_MENTIONS))):
        return LAVAPIPE
    failing = [sentence for sentence in said if cues.stance(sentence) is not Stance.WORKS]
    if any(map(_ANY_DEVICE.search, failing)):
        return ""
    found = (_NAMED.search(cues.without_code(title)), *map(_TIED.search, failing))
    return next((named[1] for named in found if named), "")


def _is_said_to_fail(device: re.Match[str]) -> bool:
    """By its own clause alone, since a sentence may go "right on lavapipe, wrong on my GPU"."""
    before, after = cues.clause_around(device)
    stance = cues.stance(before, after)
    is_shown = stance is Stance.UNSAID and _SHOWS_IT.search(before + after)
    is_denied = _ASKS.search(before) or re.search(r"\b(?:not|unlike|except|than)\b\W*(?:\w+ )?$", before)
    return bool(stance is Stance.FAILS or is_shown) and not is_denied
