"""Runs a reduced test under LLVM's lit, in an empty folder, on each build that its header names.

The tools run outside the sandbox, so this is only for tests that were made from the project's own cases.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from reproducers.builds import history
from reproducers.builds.model import TOOL_FOLDERS
from reproducers.builds.support import VULKAN_FOLDER

CONFIG = """import lit.formats, os
config.name, config.suffixes, config.test_format = "reduced", [".mlir"], lit.formats.ShTest()
config.environment.update(os.environ)
"""
_CLAIM = re.compile(
    r"^// (Fails as reported|Passes) on (\S+?)(?::|\.$| (with|without) (\S+)\.$)", re.MULTILINE
)


def false_claims(test, services, toolchain):
    """The lines of the header that lit does not bear out."""
    wrong = []
    with services.session(toolchain) as session:
        for claim in _CLAIM.finditer(test):
            text = test
            if claim[3] == "with":
                text = re.sub(r"( --iree-(?!input)\S+)+", f" {claim[4]}", test.replace(claim[0], ""))
                text = re.sub(r"--device=\S+", "--device=local-sync", text)
            elif claim[3]:
                text = re.sub(rf" -+{re.escape(claim[4])}\S*", "", test)
            build = history.named(session.source.releases, claim[2])
            if _passes(text, services, session, build) != (claim[1] == "Passes"):
                wrong.append(claim[0])
    return wrong if "// Fails as reported on" in test else ["It names no failing build."]


def _passes(test, services, session, build):
    use = services.packages.use
    with (
        tempfile.TemporaryDirectory() as name,
        use(build.compiler) as compiler,
        use(build.runtime) as runtime,
    ):
        folder, environment = Path(name), {}
        paths = [package / each for package in (compiler, runtime) for each in TOOL_FOLDERS]
        libraries = [compiler / "lib"]
        if "FileCheck" in test:
            paths.append(services.support.llvm_tools() / "libexec/llvm")
        if "--device=vulkan" in test:  # Older runtimes see lavapipe only by its UUID.
            test = re.sub(r"--device=vulkan\b", f"--device={session.vulkan_device().flags(build)[0]}", test)
            vulkan = services.support.vulkan()
            driver = next((vulkan / "share/vulkan/icd.d").glob("*.json")).read_text()
            (folder / "driver.json").write_text(
                json.dumps(json.loads(driver.replace(VULKAN_FOLDER, str(vulkan))))
            )
            environment["VK_DRIVER_FILES"] = str(folder / "driver.json")
            libraries.append(vulkan / "lib")
        environment["PATH"] = os.pathsep.join([*map(str, paths), os.environ["PATH"]])
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, libraries))
        (folder / "lit.cfg").write_text(CONFIG)
        (folder / "test.mlir").write_text(test)
        lit = Path(sys.executable).with_name("lit")
        done = subprocess.run([lit, "test.mlir"], cwd=folder, env=environment, capture_output=True, text=True)
    assert re.search(r"^(PASS|FAIL):|Total Discovered Tests: 1", done.stdout, re.MULTILINE), (
        done.stdout + done.stderr
    )
    return done.returncode == 0
