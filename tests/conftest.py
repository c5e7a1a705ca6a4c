import logging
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
def _no_deprecated_streamlit_calls(monkeypatch):
    """Streamlit logs these, where other libraries warn."""
    logged = []
    monkeypatch.setattr(logging.getLogger("streamlit.deprecation_util"), "filters", [logged.append])
    yield
    assert [record.getMessage() for record in logged] == []


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty CROPCORE_HOME, so that no test sees or touches the user's own."""
    monkeypatch.setenv("CROPCORE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def pulled_home(shared, tmp_path_factory):
    from cropcore.sources import download

    folder = tmp_path_factory.mktemp("pulled")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROPCORE_HOME", str(folder))
        download.pull(mirror=shared / "data")
    return folder


@pytest.fixture
def with_records(pulled_home, monkeypatch):
    """The test sees the ministry's records as downloaded."""
    monkeypatch.setenv("CROPCORE_HOME", str(pulled_home))
