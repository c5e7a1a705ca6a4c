"""Run every benchmark, or those named, and print a Markdown table: python -m benchmarks [NAME]..."""

import os
import platform
import sys
from importlib import import_module

NAMES = (
    "inference",
    "explain",
    "fuzzy",
    "aci",
    "slider",
    "dashboard",
    "interfaces",
    "estimate",
    "watch",
    "planning",
    "workshop",
)


def milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.{int(seconds < 0.02)}f}"


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark called {min(unknown)}; choose from {', '.join(NAMES)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Ours, ms | Beside | Theirs, ms | Theirs ÷ ours |\n| --- | --: | --- | --: | --: |")
    for name in names or NAMES:
        for row in import_module(f"benchmarks.{name}").measure():
            ratio = f"{row['peer_s'] / row['ours_s']:,.2f}" if row["peer_s"] else ""
            cells = [row["work"], milliseconds(row["ours_s"]), row["peer"] or "", milliseconds(row["peer_s"]), ratio]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
