"""An installed copy works away from the checkout, and the pins match the project."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement

from tests.samples import HAPPENED
from tutor_core.settings import CHECKOUT

OPEN_THE_STUDIO = """
import streamlit as st, studio.parts.session
from streamlit.testing.v1 import AppTest
st.config.set_option("server.address", "127.0.0.1")
app = AppTest.from_file(studio.__path__[0] + "/app.py", default_timeout=60).run()
print(studio.parts.session.PAGES, app.title[0].value)
"""


@pytest.mark.needs_models
def test_a_wheel_plays_a_scenario_and_opens_the_studio(talkative, tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert (site / "studio/.streamlit/config.toml").exists()

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(
            [sys.executable, "-c", *arguments], env=environment, text=True, input=HAPPENED
        )

    played = json.loads(run("from studio.cli import main; main()", "play", "lost_bag", "--json"))
    assert len(played["turns"]) == 3
    assert run(OPEN_THE_STUDIO).split() == [str(site / "studio/_pages"), "Home"]


@pytest.mark.parametrize(
    ("file", "extras"), [("requirements.txt", ()), ("constraints.txt", ("postgres", "voice", "dev"))]
)
def test_every_dependency_is_pinned_within_its_range(file, extras):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    pins = [Requirement(line) for line in (CHECKOUT / file).read_text().splitlines()]
    listed = [
        *project["dependencies"],
        *(one for extra in extras for one in project["optional-dependencies"][extra]),
    ]
    for wanted in map(Requirement, listed):
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == wanted.name.lower()]
        assert versions or wanted.name == project["name"]
        assert all(version in wanted.specifier for version in versions)
