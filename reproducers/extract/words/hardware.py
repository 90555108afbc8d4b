"""The particular GPU, driver or phone that a report is about."""

import re
from collections.abc import Iterable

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
_LAVAPIPE = any_of(r"l(?:ava|lvm)pipe")
_RIGHT_ON = re.compile(r"\bright (?:\w+ )?(?:on|with|under) $", re.IGNORECASE)


def read_hardware(title: str, proses: Iterable[str]) -> str:
    """Only hardware that the failure is tied to: one that is merely listed or said to work is not.

    It is LAVAPIPE if the failure is said to show there, whatever else is named.
    """
    texts = (cues.without_code(prose.partition("### Version information")[0]) for prose in proses)
    said = [sentence for text in texts for sentence in cues.sentences(text)]
    if any(not _is_said_to_work(found) for text in (title, *said) for found in _LAVAPIPE.finditer(text)):
        return LAVAPIPE
    tied = (found for sentence in said for found in _TIED.finditer(sentence) if not _is_said_to_work(found))
    if any(_ANY_DEVICE.search(each) and cues.stance(each) is not Stance.WORKS for each in said):
        return ""
    named = _NAMED.search(cues.without_code(title)) or next(tied, None)
    return named[1] if named else ""


def _is_said_to_work(found: re.Match[str]) -> bool:
    """By its own clause, as in "right on lavapipe, wrong on my GPU", and else by its sentence."""
    before, after = cues.clause_around(found)
    stance = Stance.WORKS if _RIGHT_ON.search(before) else cues.stance(before, after)
    return (cues.stance(found.string) if stance is Stance.UNSAID else stance) is Stance.WORKS
