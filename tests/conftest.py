import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def skip_outside_ci(reason):
    """CI must run every test, so there a missing requirement is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        skip_outside_ci("needs the source data in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty CROPCORE_HOME, so that no test sees or touches the user's own."""
    monkeypatch.setenv("CROPCORE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
