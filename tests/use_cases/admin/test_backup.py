"""Backup and restore, within a back end and between them."""

import json
import random
import shutil
import zipfile
from contextlib import suppress

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.conftest import KEY
from tests.postgres import PASSWORD
from tests.samples import SHOP, shop
from tests.storage.schools import SAMPLE, copy_sample, everything
from tutor_core.errors import RehearseError
from tutor_core.scenario import files
from tutor_core.school.accounts import Viewer
from tutor_core.settings import Settings, load_settings
from tutor_core.storage import archive
from tutor_core.use_cases import learners, library
from tutor_core.use_cases.admin import backup, migrations
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.workspace import Workspace

GOOD = SAMPLE / "backup.zip"
LEARNERS = "records/learners.jsonl"


@pytest.fixture
def school(home):
    copy_sample(home)
    with migrations.open_workspace(load_settings()) as workspace:
        yield workspace


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, [str(one) for one in arguments], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


def members(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def repacked(path, changes, listed=True, method=zipfile.ZIP_DEFLATED):
    """The good backup with files changed, or removed by None. If `listed`, its manifest agrees."""
    files = {name: content for name, content in (members(GOOD) | changes).items() if content is not None}
    if listed and archive.MANIFEST not in changes:
        sizes = {name: len(content) for name, content in files.items() if name != archive.MANIFEST}
        files[archive.MANIFEST] = archive.Manifest(sizes=sizes).model_dump_json()
    with zipfile.ZipFile(path, "w", method) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return path


def a_learner(**changes):
    return json.dumps(json.loads(members(GOOD)[LEARNERS].splitlines()[0]) | changes).encode() + b"\n"


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def approve(workspace, scenario):
    review.approve(workspace, *drafting.import_scenarios(workspace, [scenario], "Ms Li"), "Ms Li", "Fine.")


def test_a_school_moves_to_a_database_and_back(school, database, tmp_path):
    before, carried = everything(school), tmp_path / "school.zip"
    backup.save(school, carried)
    for place, url in (("server", database), ("laptop", None)):
        with Workspace(Settings(home=tmp_path / place, database_url=url)) as moved:
            migrations.restore(moved, carried)
            assert everything(moved) == before
            backup.save(moved, carried)
    assert not (tmp_path / "server/generated").exists()
    assert PASSWORD.encode() not in b"".join(members(carried).values())


@pytest.mark.needs_models
def test_restoring_replaces_what_is_there_and_can_be_undone(url, home):
    with Workspace(load_settings()) as workspace:
        migrations.restore(workspace, GOOD)
        saved = everything(workspace)
        learners.named(workspace, "Later", create=True)
        privacy.erase(workspace, learners.named(workspace, "Sample Ana"))
        approve(workspace, shop(id="later", title="Later"))
        drafting.import_scenarios(workspace, [shop(id="later_draft")], "Ms Li")
        shutil.copy(next(SAMPLE.glob("home/cases/*/*.json")), home / "cases/later.json")
        later = everything(workspace)

        undo = migrations.restore(workspace, GOOD).before
        assert everything(workspace) == saved
        migrations.restore(workspace, undo)
        assert everything(workspace) == later


def test_the_commands_ask_first_and_save_no_key(school, home, tmp_path):
    for name in (".env", "data/.env", "cases/.env"):
        (home / name).write_text(f"OPENAI_API_KEY={KEY}")
    path = tmp_path / "new folder/学校.zip"
    saved = json.loads(run("backup", path, "--json").stdout)
    assert (saved["scenarios"], saved["drafts"], saved["cases"]) == (2, 1, 1)
    assert KEY.encode() not in b"".join(members(path).values())
    assert path.stat().st_mode & 0o077 == 0
    run("learner", "erase", "Sample Ana", "--yes")
    assert "--yes" in run("restore", path, fails=True).stderr
    assert len(learners.everyone(school)) == 1
    assert "must be erased again" in run("restore", path, "--yes").stdout
    assert len(learners.everyone(school)) == 2


@pytest.mark.parametrize("role", ["teacher", "learner", "visitor"])
def test_only_an_admin_may(school, tmp_path, role):
    seen = school.seen_by(Viewer(id="x", name="X", role=role))
    for use in (lambda: backup.save(seen, tmp_path / "x.zip"), lambda: migrations.restore(seen, GOOD)):
        with pytest.raises(Forbidden):
            use()


def test_a_backup_replaces_only_a_backup_and_only_with_a_good_one(school, home, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    assert "left alone" in run("backup", notes, fails=True).stderr
    assert "Could not write" in run("backup", notes / "x.zip", fails=True).stderr
    shutil.copy(GOOD, older := tmp_path / "older.zip")
    next(home.glob("data/learners/*/*.json")).write_text('{"_default": {"1": {"format": 99}}}')
    assert "Upgrade" in run("backup", older, fails=True).stderr
    assert (notes.read_text(), older.read_bytes()) == ("Mine", GOOD.read_bytes())
    assert not list(tmp_path.glob(".*"))


def test_after_a_downgrade_the_old_backup_restores_and_the_newer_data_is_kept(school, home):
    before = everything(school)
    next(home.glob("data/learners/*/*.json")).write_text('{"_default": {"1": {"format": 99}}}')
    assert b'{"format": 99}' in members(migrations.restore(school, GOOD).before)[LEARNERS]
    assert everything(school) == before


def test_damage_does_not_spoil_a_backup_and_a_restore_mends_it(school, home, tmp_path):
    before = everything(school)
    next(home.glob("data/reports/*/*.json")).write_bytes(b"\xff noticed")
    everything(school)
    next(home.glob("data/attempts/*/*.json")).write_bytes(b"not\nnoticed")
    path = tmp_path / "x.zip"
    assert "2 records could not be read" in run("backup", path).stderr
    kept = {content for name, content in members(path).items() if name.startswith("damaged/")}
    assert kept == {b"\xff noticed", b"not\nnoticed"}
    migrations.restore(school, GOOD)
    assert (everything(school), school.store.damaged()) == (before, [])


def test_a_broken_scenario_file_goes_back_to_a_folder_and_is_named_for_a_database(url, home, tmp_path):
    odd = {"generated/half.json": b"{\xff", "generated/wide.json": json.dumps(SHOP).encode("utf-16")}
    result = run("restore", repacked(tmp_path / "x.zip", odd), "--yes")
    assert ("generated/half.json" in result.stderr) == bool(url)
    assert (home / "generated/half.json").exists() == (not url)
    with Workspace(load_settings()) as workspace:
        assert workspace.library.draft("wet_coat").scenario == shop()


BAD = {
    "no manifest": lambda: ({archive.MANIFEST: None}, "not a Rehearse backup"),
    "broken manifest": lambda: ({archive.MANIFEST: b"[]"}, "damaged"),
    "newer backup": lambda: ({archive.MANIFEST: b'{"format": 99, "new": 1}'}, "Upgrade"),
    "newer record": lambda: ({LEARNERS: a_learner(format=99)}, "Upgrade"),
    "unknown kind": lambda: ({"records/badges.jsonl": b"{}\n"}, "Upgrade"),
    "broken record": lambda: ({LEARNERS: a_learner() + b"{"}, "line 2"),
    "record twice": lambda: ({LEARNERS: a_learner() * 2}, "twice"),
    "owner outside": lambda: ({LEARNERS: a_learner(owner="../../out")}, "line 1"),
    "path up": lambda: ({"cases/../../out.json": b"{}"}, "outside"),
    "path back": lambda: ({"cases/..\\..\\out.json": b"{}"}, "outside"),
    "path from the root": lambda: ({"/cases/out.json": b"{}"}, "outside"),
    "settings": lambda: ({".env": b"REHEARSE_MODE=demo"}, "no part"),
    "not a scenario": lambda: ({"generated/README.md": b""}, "no part"),
    "file and folder": lambda: ({"cases/a.json": b"{}", "cases/a.json/b.json": b"{}"}, "no part"),
    "long name": lambda: ({f"cases/{'a' * 300}.json": b"{}"}, "no part"),
    "huge file": lambda: ({"cases/a.json": b" " * (archive.LONGEST + 1)}, "too large"),
    "bomb": lambda: (dict.fromkeys((f"cases/{n}.json" for n in range(11)), b" " * 10**7), "far more"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_archive_changes_nothing(school, tmp_path, fault):
    changes, message = BAD[fault]()
    path = repacked(tmp_path / "bad.zip", changes)
    before = on_disk(tmp_path)
    assert message in run("restore", path, "--yes", fails=True).stderr
    assert on_disk(tmp_path) == before


def test_a_missing_file_or_another_packing_is_noticed(school, tmp_path):
    with pytest.raises(RehearseError, match=f"{LEARNERS} was added, removed or changed"):
        migrations.restore(school, repacked(tmp_path / "x.zip", {LEARNERS: None}, listed=False))
    with pytest.raises(RehearseError, match="packed in a way"):
        migrations.restore(school, repacked(tmp_path / "x.zip", {}, method=zipfile.ZIP_BZIP2))


def test_a_cut_or_a_flipped_byte_is_refused_or_harmless(school, tmp_path):
    before, good, chance, path = everything(school), GOOD.read_bytes(), random.Random(1), tmp_path / "x.zip"
    for size in (0, 100, len(good) // 2, len(good) - 1):
        path.write_bytes(good[:size])
        with pytest.raises(RehearseError, match="Nothing was changed"):
            migrations.restore(school, path)
    for place in (*chance.sample(range(len(good)), 25), *chance.sample(range(len(good))[-1500:], 15)):
        path.write_bytes(good[:place] + bytes([good[place] ^ 0xFF]) + good[place + 1 :])
        with suppress(RehearseError):
            migrations.restore(school, path)
        assert everything(school) == before


def test_a_restore_that_stops_says_where_the_old_data_is_and_the_next_start_finishes_it(school, home):
    before = everything(school)
    learners.named(school, "Later", create=True)
    shutil.rmtree(home / "cases")
    (home / "cases").write_text("A file is in the way.")
    with pytest.raises(RehearseError, match=r"next start finishes it.*before-restore"):
        migrations.restore(school, GOOD)
    (home / "cases").unlink()
    with migrations.open_workspace(load_settings()) as restarted:
        assert everything(restarted) == before


@pytest.mark.needs_models
def test_in_a_checkout_the_built_in_scenarios_stay_and_are_not_copied(home, database, tmp_path, monkeypatch):
    (folder := home / "scenarios").mkdir()
    for name in ("lost_bag", "cafe_order"):
        shutil.copy(files.BUILT_IN / f"{name}.json", folder)
    for module in (library, backup):
        monkeypatch.setattr(module, "BUILT_IN", folder)
    with Workspace(load_settings()) as checkout, Workspace(Settings(database_url=database)) as server:
        built_in = checkout.library.published()
        approve(checkout, shop(id="own"))
        approve(checkout, built_in["lost_bag"].edited(title="Our bag"))
        backup.save(checkout, path := tmp_path / "x.zip")
        assert len(checkout.library.published()) == 3

        migrations.restore(checkout, GOOD)
        assert checkout.library.published().keys() == {*built_in, "wet_coat", "two_coats"}
        assert checkout.library.get("lost_bag") == built_in["lost_bag"]
        migrations.restore(server, path)
        assert {one.id for one in server.store.find(backup.Shelved)} == {"own", "lost_bag"}


def test_an_erasure_takes_the_automatic_backups_that_hold_the_learner(school):
    without = backup.save_before(school, "upgrade")
    later = learners.named(school, "Later", create=True)
    backup.save_before(school, "restore")
    privacy.erase(school, later)
    assert [*school.settings.backups.glob(f"*{without.name[-8:]}")] == [without]
    assert [*school.settings.backups.glob("before-restore-*")] == []
