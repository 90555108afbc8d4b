"""The particular GPU, driver or phone that a report is about."""

import re

from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance, any_of

_DEVICES = cues.phrases(
    r"RDNA ?\d|(?:Radeon )?RX ?\d{3,4}|Radeon|MI[123]\d\dX?|RADV|AMDVLK|Steam Deck",
    r"(?:GeForce )?[RG]TX ?\d{2,4}|GeForce|Quadro|Tesla|Jetson|[AHV]100",
    r"Adreno|Mali|PowerVR|Snapdragon|Pixel \d|Galaxy|Android|Raspberry Pi|Windows on Arm",
    r"iPhone|iOS|MoltenVK|M[1-4] (?:Mac\w*|Pro|Max|Ultra)|Apple (?:M\d|Silicon)",
    r"Intel (?:Arc|Iris|UHD)|Arc A\d{3}|integrated GPU|iGPU|APU",
    r"(?:NVIDIA|AMD|Intel|Qualcomm|ARM)(?= (?:\w+ )?(?:GPU|card|driver|hardware|laptop))",
)
_NAMED = re.compile(rf"({_DEVICES})(?!\w|-unknown)", re.IGNORECASE)
_TIED = re.compile(rf"\b(?:on|my|our|using|only|with) (?:[\w-]++ ){{0,3}}?{_NAMED.pattern}", re.IGNORECASE)
_ANY_DEVICE = any_of(
    r"(?:any|every|all) (?:\w+ ){0,4}?(?:device|GPU|card|driver)s?\b|l(?:ava|lvm)pipe|swiftshader"
)


def read_hardware(title: str, prose: str) -> str:
    """Only hardware that the failure is tied to: one that is merely listed or said to work is not."""
    said = cues.sentences(cues.without_code(prose.partition("### Version information")[0]))
    failing = [sentence for sentence in said if cues.stance(sentence) is not Stance.WORKS]
    if any(map(_ANY_DEVICE.search, failing)):
        return ""
    found = (_NAMED.search(cues.without_code(title)), *map(_TIED.search, failing))
    return next((named[1] for named in found if named), "")
