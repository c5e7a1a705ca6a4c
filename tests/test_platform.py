"""Starting on each platform. macOS is only imitated here."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cropcore import CropcoreError, openmp

ROOT = Path(__file__).parents[1]


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, text=True).splitlines()[-1]


@pytest.mark.parametrize(("platform", "threads"), [("darwin", "1"), ("linux", "4")])
def test_openmp_gets_one_thread_on_macos_before_any_copy_is_loaded(platform, threads):
    code = f"""import os, sys
sys.platform = {platform!r}
import cropcore
print(os.environ["OMP_NUM_THREADS"], *{{"torch", "xgboost", "sklearn"}} & set(sys.modules))"""
    assert python(code, OMP_NUM_THREADS="4") == threads


def test_a_missing_libomp_gets_one_sentence(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CropcoreError, match="brew install libomp"), openmp.required():
        raise ValueError("Library not loaded: @rpath/libomp.dylib")


def test_the_command_spares_xgboost_scikit_learn_and_shap_still_works():
    code = """import sys
from cropcore.__main__ import main
sys.argv[1:] = ["--version"]
main()
import numpy as np, xgboost
was_loaded = "sklearn" in sys.modules
import shap
rows = np.arange(20.0)[:, None]
trees = xgboost.train({}, xgboost.DMatrix(rows, rows))
effects = shap.TreeExplainer(trees).shap_values(rows)
print(was_loaded, effects[0, 0] < 0 < effects[-1, 0])"""
    assert python(code) == "False True"


def test_make_refuses_an_older_python_in_one_sentence(tmp_path):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 14, 0)")
    command = ["make", "--no-print-directory", "--dry-run", "setup", f"PYTHON=PYTHONPATH=. {sys.executable}"]
    result = subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    (sentence,) = (result.stdout + result.stderr).splitlines()
    assert result.returncode != 0
    assert "needs Python 3.15 or later" in sentence
