import ast
import re
import subprocess
import sys
from datetime import date
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from cropcore.text.catalogue import FORMATS, LOCALE, say

ROOT = Path(__file__).parents[2]
WORDERS = {"say", "Message", "InputError", "CropcoreError", "BundleError", "RecordsNeededError"}
KEY = re.compile(r"[a-z_]+\.\w+")


def read(path):
    with path.open("rb") as file:
        return [entry for entry in read_po(file, abort_invalid=True) if entry.id]


def forms(value):
    return (value,) if isinstance(value, str) else value


ENTRIES = {f"{path.stem}.{forms(entry.id)[0]}": entry for path in (LOCALE / "en").glob("*.po") for entry in read(path)}
SOURCES = [
    ROOT / "app.py",
    *(path for top in ("cropcore", "components", "pages") for path in (ROOT / top).rglob("*.py")),
]
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]


def literals(node):
    """The strings that an argument may be, where the source shows them."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def gaps(key):
    parts = (part for sentence in forms(ENTRIES[key].string) for part in Formatter().parse(sentence))
    return [(name, spec) for _, name, spec, _ in parts if name is not None]


CALLS = [
    (key, node)
    for node in NODES
    if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).split(".")[-1] in WORDERS
    for key in literals(node.args[0])
]


def test_every_key_in_the_source_has_an_entry():
    assert len(CALLS) > 100
    assert sorted({key for key, _ in CALLS} - ENTRIES.keys()) == []


def test_every_call_gives_the_facts_that_its_entry_needs():
    missing = []
    for key, call in CALLS:
        given = {keyword.arg for keyword in call.keywords} | {"choices"}
        if key in ENTRIES and None not in given:
            needed = {re.split(r"[.\[]", name)[0] for name, _ in gaps(key)}
            needed |= {"count"} if ENTRIES[key].pluralizable else set()
            missing += [(key, name) for name in needed - given]
    assert missing == []


def test_every_entry_is_used():
    """A key that is built in an f-string stands for every entry that it could match."""
    written = {key for node in NODES if isinstance(node, ast.Constant) for key in literals(node)}
    built = {
        "".join(re.escape(part.value) if isinstance(part, ast.Constant) else ".+" for part in node.values)
        for node in NODES
        if isinstance(node, ast.JoinedStr) and node.values
        if any(re.fullmatch(r"[a-z_]+\.\w*", start) for start in literals(node.values[0]))
    }
    assert [key for key in sorted(ENTRIES.keys() - written) if not any(re.fullmatch(each, key) for each in built)] == []


def test_every_gap_has_a_name_and_a_known_format():
    number = re.compile(r"[+z]*0?\d*,?(\.\d+)?[defg%]?")
    wrong = [
        (key, name, spec)
        for key in ENTRIES
        for name, spec in gaps(key)
        if not re.match(r"[a-z_]", name) or not (spec in FORMATS or number.fullmatch(spec))
    ]
    assert wrong == []


@pytest.mark.parametrize("path", sorted(LOCALE.rglob("*.po")), ids=lambda path: path.stem)
def test_no_entry_is_empty_or_repeated(path):
    entries = read(path)
    assert all(all(forms(entry.string)) and KEY.fullmatch(f"{path.stem}.{forms(entry.id)[0]}") for entry in entries)
    assert len({forms(entry.id)[0] for entry in entries}) == len(
        re.findall(r'(?m)^msgid "[^"]', path.read_text("utf-8"))
    )


def test_counts_choose_the_plural_and_gaps_are_worded():
    assert say("outlook.sum_of", count=1) == "This is the sum of 1 district."
    assert say("outlook.sum_of", count=123456) == "This is the sum of 1,23,456 districts."
    assert say("reports.dated", kind="Crop outlook", day=date(2026, 8, 5)) == "Crop outlook of 5 August 2026"
    change = say("outlook.change", change_t=-250_000, change_inr=-6e9)
    assert change == "The what-if changes it by −2.50 lakh tonnes (−₹600 crore)."


def test_a_plain_forecast_loads_no_babel():
    script = "import sys, cropcore; cropcore.Forecaster.load().forecast('wheat'); sys.exit('babel' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
