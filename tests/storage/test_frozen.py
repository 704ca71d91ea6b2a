"""Data that an earlier version wrote still opens, whole, on both back ends."""

import json
import shutil

import pytest

from tests.postgres import sql
from tests.samples import DESCRIBED, LONG_LINES
from tests.storage.schools import FROZEN, SAMPLE, copy_sample, everything
from tutor_core.practice.scene import replay
from tutor_core.records import DATA_FORMAT
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.admin import migrations
from tutor_core.use_cases.classes import privacy, sign_in
from tutor_core.use_cases.conversations import turns


def holds(read, written):
    """A later version may add a field or a line's reading, but may not drop or change one."""
    if isinstance(written, dict):
        return all(
            key in read and holds(read[key], value) for key, value in written.items() if key != "format"
        )
    if isinstance(written, list):
        read = [one for one in read if not (isinstance(one, dict) and one.get("kind") == "read")]
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def test_every_format_has_a_sample():
    assert {path.name for path in FROZEN.glob("format_*")} == {f"format_{n + 1}" for n in range(DATA_FORMAT)}


@pytest.mark.parametrize("way", ["in place", "restored"])
@pytest.mark.needs_models
def test_format_1_opens_whole(way, url, home, talkative):
    if way == "in place" and url:
        sql(url, (SAMPLE / "database.sql").read_text())
        shutil.copytree(SAMPLE / "home/cases", home / "cases")
    elif way == "in place":
        copy_sample(home)
    with migrations.open_workspace(load_settings()) as workspace:
        if way == "restored":
            migrations.restore(workspace, SAMPLE / "backup.zip")
        found = everything(workspace)
        assert (workspace.store.damaged(), workspace.library.problems()) == ([], [])
        for folder in (SAMPLE / "home/data").iterdir():
            files = [json.loads(path.read_bytes())["_default"] for path in sorted(folder.glob("*/*.json"))]
            read = [record.model_dump(mode="json") for record in found[folder.name]]
            assert holds(read, [document for file in files for document in file.values()]), folder.name
        assert {"wet_coat", "two_coats"} < {scenario.id for scenario in found["approved"]}
        assert [draft.scenario.title for draft in found["drafts"]] == ["A dress for my sister"]
        assert [case.lines for case in found["cases"].values()] == [tuple(LONG_LINES)]

        token = sign_in.as_staff(workspace, "Sample Teacher", "sample password", "browser")
        assert sign_in.viewer_for(workspace, token).role == "admin"
        ana, wei = (learners.named(workspace, name) for name in ("Sample Ana", "Sample 伟"))
        assert learners.profile(workspace, ana).band
        assert len(privacy.export(workspace, ana)["reports"]) == 2
        (going,) = turns.unfinished(workspace, wei)
        scene = replay(turns.answer(workspace, turns.say(workspace, going, DESCRIBED)))
        assert (len(scene.learner_lines), len(scene.partner_lines)) == (2, 3)
