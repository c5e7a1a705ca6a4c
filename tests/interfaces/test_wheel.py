"""The built wheel, installed outside the checkout. Its dependencies are those of the Python that runs the tests."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from tests.pages.conftest import _wait_for

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", folder, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return folder


def start(installed, *arguments):
    environment = os.environ | {"PYTHONPATH": str(installed), "STREAMLIT_SERVER_HEADLESS": "true"}
    command = [installed / "bin" / "cropcore", *arguments]
    return subprocess.Popen(command, cwd=installed.parent, env=environment, stdout=subprocess.PIPE, encoding="utf-8")


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


def test_the_wheel_carries_the_bundle_and_the_dashboard(installed):
    assert files(installed / "cropcore") >= files(ROOT / "cropcore")
    for folder in ("pages", "components", "assets", ".streamlit"):
        assert files(installed / "cropcore" / "dashboard" / folder) == files(ROOT / folder)


def test_the_installed_command_forecasts(installed):
    words = "forecast --crop wheat --district Ludhiana --model linear --format csv"
    with start(installed, *words.split()) as process:
        assert process.communicate()[0].splitlines()[1].startswith("linear,36,Punjab,Ludhiana,wheat,rabi,")


def test_the_installed_command_serves_the_dashboard_and_the_api(installed, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with start(installed, "app", "--port", str(port)) as process:
        try:
            _wait_for(port, process)
            address = f"http://127.0.0.1:{port}"
            assert requests.get(f"{address}/map", timeout=90).headers["content-type"].startswith("text/html")
            reply = requests.get(f"{address}/api/forecast?crop=wheat&district=Ludhiana&model=linear", timeout=90)
            assert reply.json()["rows"][0]["district_code"] == 36
            assert requests.get(f"{address}/api/openapi.json", timeout=90).json()["servers"] == [{"url": "/api"}]
        finally:
            process.kill()
