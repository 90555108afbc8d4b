"""Prints the argument types of each public function of input.mlir as JSON, using MLIR's bindings."""

import json
from pathlib import Path

from iree.compiler import ir


def main() -> None:
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module = ir.Module.parse(Path("input.mlir").read_bytes())
        functions = {}
        for op in module.body.operations:
            attributes = op.attributes
            is_private = "sym_visibility" in attributes and attributes["sym_visibility"].value != "public"
            if "function_type" in attributes and not is_private:
                inputs = attributes["function_type"].value.inputs
                functions[attributes["sym_name"].value] = [str(kind) for kind in inputs]
    print(json.dumps(functions))


main()
