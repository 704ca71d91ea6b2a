"""Older data is backed up and migrated once. Newer data is refused and left alone."""

import json
import zipfile
from datetime import timedelta

import pytest

from tests.sample_school import me, talked
from tests.storage.schools import copy_sample
from tutor_core.assessment.report import Report
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import all_lines, replay
from tutor_core.records import DATA_FORMAT, NewerFormat, now
from tutor_core.settings import load_settings
from tutor_core.use_cases import attempts, concerns, learners
from tutor_core.use_cases.admin.migrations import open_workspace
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.workspace import Workspace

UNFINISHED = "data/attempts/25ac44827a0d4da8/2f260f1fc0df4e6e.json"


def backups(home):
    return [*home.glob("data/backups/before-upgrade-*.zip")]


def test_old_data_is_backed_up_as_it_was_and_only_once(home):
    copy_sample(home)
    for _ in range(2):
        open_workspace(load_settings()).close()
    (backup,) = backups(home)
    with zipfile.ZipFile(backup) as saved:
        assert {json.loads(line)["format"] for line in saved.open("records/attempts.jsonl")} == {1}
        assert json.loads(saved.read("rehearse-backup.json"))["format"] == 1, "The release must restore it."


def test_the_backup_from_an_upgrade_expires_with_the_transcripts_in_it(home, monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    copy_sample(home)
    with open_workspace(load_settings()) as workspace:
        privacy.expire(workspace)
        assert backups(home)
        privacy.expire(workspace, at=now() + timedelta(31))
    assert not backups(home)


def test_a_new_installation_needs_no_backup(home):
    for _ in range(2):
        with open_workspace(load_settings()) as workspace:
            me(workspace)
    assert not backups(home)


def test_an_old_record_is_stamped_when_it_is_written_again(home):
    copy_sample(home)
    with open_workspace(load_settings()) as workspace:
        ana = learners.named(workspace, "Sample Ana")
        assert ana.format == 1
        learners.update(workspace, ana, weekly_goal=5)
        assert learners.get(workspace, ana.id).format == DATA_FORMAT


@pytest.mark.parametrize(
    "change",
    [
        lambda attempt: attempt.update(format=DATA_FORMAT + 1),
        lambda attempt: attempt["events"].append({"kind": "from_the_future"}),
        lambda attempt: attempt["events"][0].update(from_the_future=1),
    ],
)
def test_an_attempt_from_a_newer_release_is_refused_by_name_and_left_alone(workspace, home, change):
    attempt = talked(workspace)
    path = home / f"data/attempts/{attempt.owner}/{attempt.id}.json"
    change((file := json.loads(path.read_bytes()))["_default"]["1"])
    path.write_text(json.dumps(file))
    for use in (lambda: attempts.latest(workspace, attempt), lambda: workspace.store.find(Attempt)):
        with pytest.raises(NewerFormat, match=f"{attempt.id}.*newer Rehearse"):
            use()
    assert (json.loads(path.read_bytes()), workspace.store.damaged()) == (file, [])


def test_old_attempts_keep_their_ticks_endings_and_reports(home):
    def state(workspace):
        scenes = [(all_lines(attempt), replay(attempt)) for attempt in workspace.store.find(Attempt)]
        return [(lines, one.met, one.ended, one.state) for lines, one in scenes], workspace.store.find(Report)

    copy_sample(home)
    with Workspace(load_settings()) as workspace:
        before = state(workspace)
    with open_workspace(load_settings()) as workspace:
        assert state(workspace) == before
        for scene in map(replay, workspace.store.find(Attempt)):
            assert all(goal in scene.reading(line).objectives for goal, line in scene.met.items())


@pytest.mark.parametrize("seen", [False, True])
def test_an_old_flag_is_still_waiting_or_still_cleared(home, seen):
    copy_sample(home)
    attempt = json.loads((home / UNFINISHED).read_bytes())["_default"]["1"]
    line = next(event for event in attempt["events"] if event.get("speaker") == "learner")
    about = {"format": 1, "owner": attempt["owner"], "attempt": attempt["id"]}
    remarks = [about | {"id": "a", "kind": "worry", "subject": line["id"], "at": "2026-01-01T10:00:00Z"}]
    remarks += [about | {"id": "b", "kind": "seen", "by": "Tess", "at": "2026-01-01T11:00:00Z"}] * seen
    (folder := home / "data/remarks" / attempt["owner"]).mkdir(exist_ok=True)
    (folder / f"{attempt['id']}.json").write_text(json.dumps({"_default": dict(enumerate(remarks, 1))}))
    with open_workspace(load_settings()) as workspace:
        assert [one.concern.text for one in concerns.waiting_for_viewer(workspace)] == [line["text"]] * (
            not seen
        )
