import textwrap

import pytest

from reproducers.model import Assumed, Reason
from tests.reproducers.extract.threads import ERROR, IR, LLVM, OTHER_IR, best, fence, report, spelt

QUOTED = textwrap.indent(IR, "> ")
LAYOUTS = {
    "tagged": fence(IR, "mlir"),
    "mistagged": fence(IR, "python"),
    "spaced tag": fence(IR, " llvm "),
    "tildes": f"~~~\n{IR}\n~~~",
    "four backticks": f"````\n{IR}\n````",
    "glued to both markers": f"See ```{IR}``` for it.",
    "opened after words": f"The input: ```mlir\n{IR}\n```",
    "never closed": f"```mlir\n{IR}",
    "left open before the next": f"```mlir\n{IR}\n```console\nsome text\n```",
    "single backticks": f"The input is `{IR}` and no more.",
    "no fence": f"Here it is\n{IR}\nThanks for looking.",
    "indented": "Here:\n\n" + textwrap.indent(IR, "    "),
    "in a list": "1. Save this:\n" + textwrap.indent(fence(IR), "   ") + "2. Run it",
    "details": f"<details><summary>IR</summary>\n{fence(IR)}\n</details>",
    "details with no fence": f"<details><summary>IR</summary>{IR}</details>",
    "pre": "<pre><code>" + IR.replace("<", "&lt;").replace(">", "&gt;") + "</code></pre>",
    "quote": f"From chat:\n\n{QUOTED}",
    "quoted fence": f"> ```mlir\n{QUOTED}\n> ```",
    "CRLF": fence(IR).replace("\n", "\r\n"),
    "no-break spaces": fence(IR.replace("  ", "\xa0\xa0")),
    "after cat": fence(f"$ cat a.mlir\n{IR}\n$ mlir-opt a.mlir -cse"),
    "heredoc": fence(f"mlir-opt -cse <<'EOF'\n{IR}\nEOF"),
    "echo": fence(f"echo '{IR}' | mlir-opt -cse"),
    "before its log": fence(f"{IR}\n{ERROR}\n  %y = arith.addf %x, %x : tensor<3xf32>\n       ^"),
    "after its log": fence(f"{ERROR}\n\n{IR}"),
    "in C++": fence(f'const char *ir = R"mlir({IR}\n)mlir";', "cpp"),
    "last brace lost": fence(IR[:-1]),
    "beside a template's comment": f"<!-- {fence('x')} -->\n{fence(IR)}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ir_is_found_however_it_is_laid_out(layout):
    [candidate] = report(fence(ERROR) + LAYOUTS[layout], repo=LLVM).readings
    assert candidate.ir.split() == IR.split()


@pytest.mark.parametrize(
    "ir",
    [
        '"builtin.module"() ({\n  "func.func"() <{sym_name = "f"}> ({\n    "func.return"() : () -> ()\n  }) : () -> ()\n}) : () -> ()',
        f'{IR}\n\n{{-#\n  dialect_resources: {{\n    builtin: {{\n      w: "0x04000000"\n    }}\n  }}\n#-}}',
        f'#target = #hal.executable.target<\n  "llvm-cpu",\n  "embedded-elf-x86_64"\n>\n!t = tensor<3xf32>\n\n{IR}',
        "func.func @f(%a: f32,\n    %b: f32)\n    -> f32\n{\n  return %a : f32\n}",
        "llvm.func @printf(!llvm.ptr, ...) -> i32",
        f"// The sum... is wrong }}\n{IR}\n\n// -----\n\n{OTHER_IR}",
        'func.func @f() {\n  cf.assert %t, "x.mlir:1:1: error: { ..."\n  return\n}',
        "hal.executable.source public @e {\n  builtin.module {\n  }\n}",
        "func.func @f() {\n  %c = arith.constant dense_resource<__elided__> : tensor<9xf32>\n  return\n}",
    ],
)
def test_a_program_is_kept_whole(ir):
    assert best(f"{fence(ERROR)}\n{ir}\nThat is all of it.").ir.strip() == ir


@pytest.mark.parametrize(
    "text",
    [
        IR.replace("%y = arith.addf %x, %x : tensor<3xf32>", "..."),
        IR.replace("%x, %x", "…"),
        "%c = arith.constant dense<...> : tensor<3xf32>",
        "%y = call @elsewhere(%x) : (f32) -> f32",
        IR.partition("\n  return")[0],
        f"{ERROR}\na.mlir:1:1: note: see current operation:\n{IR}",
        f"// -----// IR Dump After CSE Failed (cse) //----- //\n{IR}",
        "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}",
    ],
)
def test_sketches_and_echoes_are_not_reproducers(text):
    assert report(fence(ERROR) + fence(text)).reason is Reason.IR_MISSING


@pytest.mark.parametrize(
    "words",
    [
        "gives",
        "The output is:",
        "### Actual",
        "After the pass:",
        "gets compiled into",
        "I would expect",
        "It becomes",
        "Result:",
    ],
)
def test_output_ir_is_no_candidate(words):
    body = f"Input:{fence(IR)}`mlir-opt -cse`\n\n{words}{fence(OTHER_IR)}"
    assert [c.ir.strip() for c in report(body, title="cse miscompiles", repo=LLVM).readings] == [IR]


@pytest.mark.parametrize(
    "words",
    [
        "After reducing it I get:",
        "Smaller repro:",
        "This gives the same error:",
        "It also crashes on",
        "I cut the model down to",
        "This should be enough:",
        "Here is what the importer generates:",
    ],
)
def test_a_program_in_a_reply_is_a_candidate(words):
    found = report(fence(IR) + fence(ERROR), words + fence(OTHER_IR))
    assert [c.origin for c in found.readings] == ["the opening post", "comment 1"]


def test_a_program_that_is_said_to_work_comes_last():
    found = report(f"This one compiles fine:{fence(OTHER_IR)}but this does not:{fence(IR)}{fence(ERROR)}")
    assert found.readings[0].ir.strip() == IR


def test_a_quoted_reply_adds_no_candidate():
    assert len(report(fence(IR) + fence(ERROR), f"> ```\n{QUOTED}\n> ```\n\nSame here.").readings) == 1


def test_an_op_in_a_log_is_derived_even_where_the_log_was_wrapped():
    log = f"{ERROR} for target <a = 1,\nb = 2>\n  %y = arith.addf %x, %x : tensor<3xf32>"
    assert [c.assumes(Assumed.DERIVED_IR) for c in report(fence(log)).readings] == [True]


def test_an_op_that_a_person_posts_is_not_derived():
    op = "  %y = arith.addf %x, %x : tensor<3xf32>"
    assert [
        c.assumes(Assumed.DERIVED_IR)
        for c in report(fence(f"{ERROR}\n{op}"), "This is enough:" + fence(op)).readings
    ] == [False]


def test_dumps_before_and_after_a_pass_give_input_command_and_wrong_output():
    header = "// -----// IR Dump {} CSE (cse) //----- //"
    dumps = f"{header.format('Before')}\n{IR}\n\n{header.format('After')}\n{OTHER_IR}"
    [candidate] = report(fence(dumps), title="addf is folded incorrectly", repo=LLVM).readings
    assert (candidate.ir.strip(), spelt(candidate), candidate.assumes(Assumed.DERIVED_IR)) == (
        IR,
        "mlir-opt --cse",
        False,
    )
    assert candidate.expectation.wrong_output == OTHER_IR


def test_aliases_are_taken_from_another_block_and_lost_locations_are_dropped():
    ir = "func.func @f(%i: index) {\n  %j = affine.apply #map(%i) loc(#loc3)\n  return\n}"
    found = best(fence("#map = affine_map<(d0) -> (d0)>") + "and" + fence(ir) + fence(ERROR))
    assert found.ir.strip() == "#map = affine_map<(d0) -> (d0)>\n" + ir.replace(" loc(#loc3)", "")
