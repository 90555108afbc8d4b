"""Hides the ops of a small program at a random place in a function of 1,000 live ops."""

import random
import re
from typing import NamedTuple

from rules.tokens import skip_brackets

EXTRA_INPUT = "--input=16xf32=1"


class Buried(NamedTuple):
    ir: str
    lines: range  # Those of the small program's own ops.


def bury(ir, with_scalars=False, seed=0, ops=1000):
    """Its first function gets one more argument, and one more result that is computed from it."""
    dice = random.Random(seed)
    is_torch = "!torch." in ir
    kind = "!torch.vtensor<[16],f32>" if is_torch else "f32" if with_scalars else "tensor<16xf32>"

    def step(at):
        last, other = (f"%pad{each}" for each in (at - 1, dice.randrange(max(at - 4, 0), at)))
        if is_torch:
            return dice.choice(
                [
                    f"torch.aten.neg {last} : {kind} -> {kind}",
                    f"torch.aten.mul.Tensor {last}, {other} : {kind}, {kind} -> {kind}",
                ]
            )
        if at % 2:
            return f"arith.{dice.choice(['addf', 'subf'])} {last}, {other} : {kind}"
        return f"arith.mulf {last}, %half : {kind}"

    steps = [f"  %pad{at} = {step(at)}\n" for at in range(1, ops + 1)]
    if not is_torch:
        steps[0] = f"  %half = arith.constant {'0.5' if with_scalars else 'dense<0.5>'} : {kind}\n{steps[0]}"
    opening = re.search(r"func\.func @\w+(?=\()", ir).end()
    closing = skip_brackets(ir, opening)
    header = re.compile(r"\s*(?:->\s*\(?(.*?)\)?)?\s*((?:attributes \{.*\} )?)\{\n").match(ir, closing)
    end = re.compile(r"^ *return\b *(.*?)(?: : (.*))?$", re.MULTILINE).search(ir, header.end())

    def listed(*items):
        return ", ".join(filter(None, items))

    place, body = dice.randrange(1, ops), ir[header.end() : end.start()]
    arguments = listed(ir[opening + 1 : closing - 1], f"%pad0: {kind}")
    before = f"{ir[:opening]}({arguments}) -> ({listed(header[1], kind)}) {header[2]}{{\n" + "".join(
        steps[:place]
    )
    ending = f"  return {listed(end[1], f'%pad{ops}')} : {listed(end[2], kind)}"
    after = f"{''.join(steps[place:])}{ending}{ir[end.end() :]}"
    first = before.count("\n") + 1
    return Buried(f"{before}{body}{after}\n", range(first, first + body.count("\n")))
