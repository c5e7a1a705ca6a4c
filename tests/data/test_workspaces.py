import io
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropcore import Additions, Forecaster, InputError, WorkspaceError
from cropcore.cli import main
from cropcore.intake import additions
from cropcore.workspaces import entries, storage

ROOT = Path(__file__).parents[2]
TYPED = {"areas_ha": {"wheat rabi 2026 36": 2400.5}, "titles": {"wheat rabi 2026 Punjab": "गेहूँ"}, "plans": {"a": "none"}}
workspaces = Forecaster.workspaces


def rain(pct=-40.0):
    return pd.DataFrame({"district_code": [36], "month": [323], "rain_pct": [pct]})


def filled(workspace):
    workspace.save(**TYPED)
    workspace.change_additions(lambda added: added.add("वर्षा.csv", rain()))
    return workspace


def archive(**fields):
    content = io.BytesIO(Additions().to_bytes())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr("workspace.json", json.dumps({"format_version": 1} | fields))
    return content.getvalue()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_the_default_workspace_is_the_command_lines(capsys):
    default = filled(workspaces().resume())
    assert main(["data", "list"]) == 0 and "वर्षा.csv" in capsys.readouterr().out
    assert main(["data", "undo"]) == 0
    assert (default.additions.items, default.entries.plans) == ((), TYPED["plans"])


def test_others_keep_apart_from_it_and_from_each_other(home):
    filled(workspaces().create("Rabi"))
    filled(workspaces("asha-secret").resume())
    assert additions.load().items == ()
    assert workspaces().resume().name == "Rabi"
    assert workspaces("asha-secret").resume().additions.weather.rain_pct.tolist() == [-40]
    stranger = workspaces("another")
    assert (stranger.names(), stranger.resume().entries.areas_ha) == (["Default"], {})
    with pytest.raises(InputError, match="no workspace"):
        stranger.open("Rabi")
    assert not any("asha-secret" in str(path) or b"asha-secret" in path.read_bytes() for path in files_in(home))


@pytest.mark.parametrize("name", ["../../up", "CON", "a/b\\c:d", "रबी २०२६", ".", "x" * 40])
def test_a_name_is_only_text(home, name):
    mine = workspaces("token")
    filled(mine.create(name))
    assert mine.names() == ["Default", name]
    assert all(path.is_relative_to(mine.storage.folder) for path in files_in(home.parent))
    mine.delete(name)
    assert files_in(home) == []


@pytest.mark.parametrize("name", ["", " \n", "x" * 41, "default", " RABI "])
def test_a_name_must_be_new_and_short(name):
    workspaces().create("Rabi")
    with pytest.raises(InputError):
        workspaces().create(name)


def test_an_export_comes_back_whole_and_replaces_nothing(tmp_path):
    original = filled(workspaces("one").create("रबी"))
    (file := tmp_path / "exported.zip").write_bytes(original.export())
    assert json.loads(zipfile.ZipFile(file).read("workspace.json"))["format_version"] == 1
    first, second = (workspaces("two").import_file(file.read_bytes(), file.name) for _ in range(2))
    assert (first.name, second.name) == ("रबी", "रबी 2")
    assert (second.entries, second.additions) == (original.entries, original.additions)
    assert main(["data", "add", str(file)]) == 0
    assert additions.load() == original.additions


def test_additions_saved_by_the_first_release_become_a_workspace():
    content = (ROOT / "tests" / "promises" / "stored" / "additions.zip").read_bytes()
    imported = workspaces("one").import_file(content, "last year.zip")
    assert (imported.name, imported.additions) == ("last year", Additions.from_bytes(content))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"not an archive", "not a workspace"),
        (archive(format_version=2, sketches=[]), "later cropcore"),
        (archive(areas_ha={"wheat rabi 2026 36": -1}), "not a workspace"),
        (archive(areas_ha={"wheat rabi 2026 36": float("nan")}), "not a workspace"),
        (archive(plans={"a": " " * 5_000_000}), "at most 4 MB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_and_leaves_nothing(home, content, says):
    with pytest.raises(InputError, match=says):
        workspaces("one").import_file(content, "bad.zip")
    assert files_in(home) == []


@given(st.data())
def test_a_spoilt_export_is_refused_or_whole(data):
    content = bytearray(archive(**TYPED))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    with suppress(InputError):
        assert entries.unpack(bytes(content), "spoilt.zip")[0].areas_ha == TYPED["areas_ha"]


def test_tabs_that_write_at_once_all_count():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: workspaces("one").resume().save(areas_ha={str(n): n}), range(20)))
    assert len(workspaces("one").resume().entries.areas_ha) == 20


def test_a_tab_does_not_bring_back_what_another_deleted():
    stale = workspaces().create("Rabi")
    workspaces().delete("Rabi")
    with pytest.raises(InputError, match="no workspace"):
        stale.save(**TYPED)
    assert workspaces().resume().name == "Default"


def test_a_damaged_workspace_spoils_no_other_and_can_be_deleted():
    (filled(workspaces().create("Rabi")).folder / "workspace.json").write_text("{")
    with pytest.raises(WorkspaceError, match="Rabi"):
        workspaces().resume().save(**TYPED)
    assert filled(workspaces().open("Default")).entries.plans
    workspaces().delete("Rabi")
    assert workspaces().names() == ["Default"]


def test_storage_is_limited_for_each_visitor_and_in_all(home, monkeypatch):
    monkeypatch.setenv("CROPCORE_VISITOR_MB", "0.5")
    monkeypatch.setenv("CROPCORE_ALL_VISITORS_MB", "0.9")
    one, two, three = (workspaces(token).resume() for token in "123")
    large = {"a": "x" * 400_000}
    one.save(plans=large)
    with pytest.raises(InputError, match=r"0\.5 MB"):
        one.save(rules=large)
    two.save(plans=large)
    with pytest.raises(InputError, match=r"0\.9 MB"):
        three.save(plans=large)
    assert (one.entries.rules, three.entries.plans, len(files_in(home))) == ({}, {}, 2)
    workspaces().resume().save(plans=large, rules=large)

    long_ago = time.time() - (storage.KEPT_DAYS + 1) * 24 * 3600
    for workspace in (one, two):
        os.utime(workspace.folder.parent, (long_ago, long_ago))
    workspaces("2").resume()
    three.save(plans=large)
    assert [bool(each.entries.plans) for each in (one, two, three)] == [False, True, True]


def test_the_numbers_of_workspaces_and_additions_are_limited():
    mine = workspaces("one")
    for number in range(19):
        mine.create(str(number))
    with pytest.raises(InputError, match="20 workspaces"):
        mine.create("one more")
    with pytest.raises(InputError, match="50 additions"):
        mine.resume().change_additions(lambda _: Additions(Additions().add("a", rain()).items * 51))


# Does the task once for each of its file operations, in a child that is killed halfway through that one.
KILLER = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from cropcore import Forecaster
from tests.data.test_workspaces import rain

before, exported = Path(sys.argv[1]), Path(sys.argv[2]).read_bytes()
for step in itertools.count():
    os.environ["CROPCORE_HOME"] = str(shutil.copytree(before, before.with_name(f"killed-{step}")))
    if not (child := os.fork()):
        steps = itertools.count()

        def die(event, arguments):
            if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == step:
                if event == "os.rename":
                    os.truncate(arguments[0], 10)
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(die)
        mine = Forecaster.workspaces("one")
        mine.open("Rabi").save(plans={"a": "rain_pct=-5"})
        mine.import_file(exported, "exported.zip")
        mine.delete("Old")
        os._exit(0)
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
        break
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_killed_at_any_step_of_a_write_every_workspace_is_whole_or_absent(home, tmp_path, monkeypatch):
    filled(workspaces("one").create("Rabi"))
    (exported := tmp_path / "exported.zip").write_bytes(filled(workspaces("one").create("Old")).export())
    # Arrow's threads do not survive a fork, so the parent must not have started any.
    subprocess.run([sys.executable, "-c", KILLER, home, exported], check=True, cwd=ROOT, timeout=600)
    seen = set()
    for folder in tmp_path.glob("killed-*"):
        monkeypatch.setenv("CROPCORE_HOME", str(folder))
        mine = workspaces("one")
        for workspace in map(mine.open, mine.names()[1:]):
            assert workspace.additions.weather.rain_pct.tolist() == [-40]
            assert workspace.entries.areas_ha == TYPED["areas_ha"]
        seen.add((mine.open("Rabi").entries.plans["a"], *mine.names()[1:]))
        mine.create("After")
        assert not list(folder.rglob("*.part"))
        assert len(list(mine.storage.folder.glob("*/"))) == len(mine.names()) - 1
    changed = "rain_pct=-5"
    assert seen == {
        ("none", "Old", "Rabi"),
        (changed, "Old", "Rabi"),
        (changed, "Old", "Old 2", "Rabi"),
        (changed, "Old 2", "Rabi"),
    }
