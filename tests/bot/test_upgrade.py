"""`triage upgrade`, as users run it."""

import subprocess

from tests.conftest import ROOT

OLD = (ROOT / "tests/inputs/old-check-lines.mlir").read_text()
NEW = OLD.replace("flow.", "iree_tensor_ext.")
BUILD = ("--build", "3.14.0")


def on_windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


def test_a_folder_is_checked_then_changed_in_place(triage, tmp_path):
    test = tmp_path / "deep/a.mlir"
    test.parent.mkdir()
    test.write_bytes(on_windows(OLD))
    test.chmod(0o750)
    (tmp_path / "notes.txt").write_text(OLD)
    checked = triage("upgrade", tmp_path, "--check", *BUILD, code=1)
    assert (checked.stdout, test.read_bytes()) == ("", on_windows(OLD))
    assert "1 of 1 file would change.\nOn 3.14.0: 1 verified." in checked.stderr
    triage("upgrade", tmp_path, "-i", "--check", *BUILD)
    assert (test.read_bytes(), test.stat().st_mode & 0o777) == (on_windows(NEW), 0o750)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.mlir", "deep", "notes.txt"]


def test_what_still_fails_is_named_and_fails_the_check(triage):
    failing = OLD.replace("// CHECK: flow.dispatch.tensor.load", "// CHECK-NOT: flow.dispatch.tensor.load")
    done = triage("upgrade", *BUILD, input=failing)
    assert done.stdout == failing.replace("flow.", "iree_tensor_ext.")
    assert "<stdin> fails FileCheck on 3.14.0:\n  <stdin>:2:15: error: CHECK-NOT" in done.stderr
    triage("upgrade", "-", "--check", *BUILD, input=done.stdout, code=3)


def test_the_diff_applies_and_a_file_that_is_not_mlir_stops_no_other(triage, tmp_path):
    (tmp_path / "a b.mlir").write_text(OLD.rstrip())
    (tmp_path / "prose.mlir").write_text("This is prose.\n")
    done = triage("upgrade", ".", "--diff", "--no-verify", cwd=tmp_path, code=2)
    assert "prose.mlir is not MLIR" in done.stderr
    subprocess.run(["git", "apply"], input=done.stdout, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "a b.mlir").read_text() == NEW.rstrip()


def test_a_version_without_a_build_is_written_elsewhere_unverified(triage, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/deep/a.mlir").write_text("func @f() {\n  spv.Return\n}\n")
    done = triage("upgrade", tmp_path / "in", "--build", "12", "--out", tmp_path / "up", "--check", code=3)
    assert "Not verified: there is no build 12" in done.stderr
    assert (tmp_path / "up/deep/a.mlir").read_text() == "func @f() {\n  spv.Return\n}\n"
    assert "would be lost" in triage("upgrade", tmp_path / "in", "--out", tmp_path / "in", code=2).stderr
    assert "not a version" in triage("upgrade", tmp_path / "in", "--build", "newest", code=2).stderr
