"""A process that dies or a disk that fills, in the middle of a change of several records."""

import itertools
import os
import threading
from pathlib import Path

import pytest

from tests.sample_school import files_with, me, reported
from tests.samples import HAPPENED
from tests.storage.schools import SAMPLE, copy_sample, everything
from tutor_core.assessment.report import Report
from tutor_core.learner.results import Result
from tutor_core.practice.events import Attempt
from tutor_core.school.roster import Entry
from tutor_core.settings import Settings, load_settings
from tutor_core.storage import files
from tutor_core.use_cases import learners
from tutor_core.use_cases.admin import backup, doctor, housekeeping, migrations
from tutor_core.use_cases.classes import enrolment, privacy, rosters
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace


class Killed(BaseException):
    pass


def die_at(monkeypatch, owner, name, call):
    """From that call on, the process does nothing more, not even clean up."""
    real, calls = getattr(owner, name), itertools.count()

    def dying(*arguments, **named):
        if next(calls) >= call:
            raise Killed
        return real(*arguments, **named)

    monkeypatch.setattr(owner, name, dying)


@pytest.mark.parametrize("call", [0, 3, 14, 20])
def test_a_restore_killed_while_it_swaps_folders_is_finished_at_the_next_start(home, monkeypatch, call):
    copy_sample(home)
    with migrations.open_workspace(load_settings()) as school:
        before = everything(school)
        learners.named(school, "Zenobia", create=True)
        with monkeypatch.context() as patch, pytest.raises(Killed):
            die_at(patch, Path, "rename", call)
            migrations.restore(school, SAMPLE / "backup.zip")
    with migrations.open_workspace(load_settings()) as restarted:
        assert everything(restarted) == before
    assert files_with(home / "data", "Zenobia") == []


@pytest.mark.parametrize("call", [0, 1, 2])
def test_a_migration_that_is_killed_is_done_again(home, tmp_path, monkeypatch, call):
    copy_sample(home)
    copy_sample(other := tmp_path / "other")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        die_at(patch, files, "_replace", call)
        migrations.open_workspace(load_settings())
    with (
        migrations.open_workspace(load_settings()) as killed,
        migrations.open_workspace(Settings(home=other)) as whole,
    ):
        found, expected = (
            [(one.id, len(one.events)) for one in each.store.find(Attempt)] for each in (killed, whole)
        )
        assert found == expected != []


@pytest.mark.parametrize("call", [2, 5])
def test_an_enrolment_that_is_killed_adds_nobody(url, school, monkeypatch, call):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        die_at(patch, school.owner.store, "put", call)
        enrolment.enrol(school.tess, school.class_a.id, [Entry(name=name) for name in ("Dee", "Eli", "Fay")])
    housekeeping.finish_pending(school.owner)
    assert [one.name for one in rosters.members(school.tess, school.class_a.id)] == ["Amira", "Bo"]


@pytest.mark.needs_models
def test_an_erasure_that_is_killed_is_finished(school, home, monkeypatch):
    reported(school.amira)
    amira = me(school.amira)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        die_at(patch, school.owner.store, "delete", 2)
        privacy.erase(school.tess, amira)
    assert files_with(home / "data", "appointment")
    housekeeping.finish_pending(school.owner)
    assert files_with(home / "data", "appointment", "Amira", amira.id) == []


@pytest.mark.needs_models
def test_an_erasure_outlasts_a_reply_on_another_server(url, school, talkative):
    asked, released = threading.Event(), threading.Event()
    talkative.script("actor", lambda body: (asked.set(), released.wait(30), "I see.")[-1])
    amira = me(school.amira)
    with Workspace(load_settings()) as other:
        attempt = turns.say(other, turns.start(other, amira, "wet_coat"), HAPPENED)
        turns.answer_in_background(other, attempt)
        assert asked.wait(30)
        threading.Timer(0.2, released.set).start()
        privacy.erase(school.tess, amira)
        other.jobs.wait()
    assert [one.place for one in school.owner.store.dump() if amira.id.encode() in one.body] == []


@pytest.mark.needs_models
def test_a_backup_taken_during_a_lesson_restores_whole(url, school, tmp_path):
    over, paths = threading.Event(), [tmp_path / f"{number}.zip" for number in range(5)]

    def lesson():
        while not over.is_set():
            reported(school.amira)

    reported(school.amira)
    (player := threading.Thread(target=lesson)).start()
    try:
        for path in paths:
            backup.save(school.owner, path)
    finally:
        over.set()
        player.join()
    for path in paths:
        with Workspace(Settings(home=tmp_path / path.stem, database_url=None)) as restored:
            migrations.restore(restored, path)
            results, reports, attempts = (
                {one.id for one in restored.store.find(kind)} for kind in (Result, Report, Attempt)
            )
            assert set() < results <= reports <= attempts


def test_the_doctor_fails_on_a_full_disk(workspace, talkative, endpoint, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    for role in ("drafter", "assessor", "judge", "learner"):
        endpoint.always(role, "Hello.")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert any("No space left" in one.detail and not one.ok for one in doctor.everything(workspace))


def test_what_a_killed_backup_left_is_cleared_by_the_next(workspace, tmp_path):
    for name in ("old", "being_written"):
        (tmp_path / f".school.zip.{name}.tmp").write_text("half")
    os.utime(tmp_path / ".school.zip.old.tmp", (0, 0))
    backup.save(workspace, tmp_path / "school.zip")
    assert [path.name for path in tmp_path.glob(".*.tmp")] == [".school.zip.being_written.tmp"]
