"""The dashboard's shell, and the widgets, figures and map that its pages share."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
ASSETS = ROOT / "assets"
