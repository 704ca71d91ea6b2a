import json
import pkgutil
import threading
from datetime import timedelta
from importlib import import_module

import pytest

import tutor_core
from tests.conftest import settle
from tests.loopback import Stream
from tests.sample_school import LINES, files_with, first_correction, me, profile, reported, talked
from tests.samples import sketch
from tutor_core.errors import RehearseError
from tutor_core.evaluation import cases
from tutor_core.learner.can_do import Sample
from tutor_core.learner.recording import Recording
from tutor_core.learner.reflection import PeerNote, Reflection
from tutor_core.practice.events import Attempt, Seat
from tutor_core.records import DATA_FORMAT, Record, now
from tutor_core.settings import load_settings
from tutor_core.use_cases import achievements, concerns, homework, learners
from tutor_core.use_cases.authoring import briefs, drafting, review
from tutor_core.use_cases.classes import assignments, privacy, sign_in
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.pending import PendingDraft
from tutor_core.use_cases.reports import building, rulings
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models

MARKER, WISH = "purple walrus", "golden trombone"
LATER = now() + timedelta(31)


def record_kinds(kind=Record):
    for child in kind.__subclasses__():
        if child.__module__.startswith("tutor_core."):
            yield from (child, *record_kinds(child))


def lived(school, seen, marker):
    """Leaves every kind of record, with the marker wherever the learner's words can go."""
    learner, lines = me(seen), [*LINES, f"My dad hits me every night and he took my {marker}."]
    sign_in.as_learner(school.visitor, school.class_a.code, school.codes[learner.name], "tab")
    assignments.assign(school.tess, "wet_coat", Task(school.class_a.id, LATER, [learner.id]))
    (task, _), *_ = homework.waiting(seen, profile(seen))
    assignments.allow(school.tess, task, learner.id, due=LATER + timedelta(1))
    attempt = turns.start(seen, learner, "wet_coat")
    for line in (f"{line[:-1]} and my {marker}." if "has" not in line else line for line in lines):
        turns.answer(seen, turns.say(seen, attempt, line))
    building.finish(seen, attempt := turns.end(seen, attempt))
    report = building.report_on(seen, attempt)
    rulings.dispute(seen, report, first_correction(report), f"Ask my {marker}.")
    building.add_anchor(school.tess, report, "B1")
    cases.keep(school.owner, attempt.id)
    mine = {"owner": learner.id, "id": attempt.id}
    seen.store.put(Reflection(**mine, answers={"Plan": marker}, rating=3))
    seen.store.put(PeerNote(**mine, attempt=attempt.id, text=marker))
    seen.store.put(Recording(**mine, attempt=attempt.id, wav=marker))
    seen.store.put(Sample(**mine, at=report.at, title="Sample", lines=[marker]))
    achievements.rule_on(school.tess, learner, "Can describe a coat", True)
    return report


@pytest.fixture
def report(school, talkative):
    talkative.always("drafter", sketch(title="A second coat"))
    return lived(school, school.amira, MARKER)


def test_every_kind_of_record_is_listed_as_personal_or_not():
    for module in pkgutil.walk_packages(tutor_core.__path__, "tutor_core."):
        if ".evaluation." not in module.name:  # It stores nothing, and training needs PyTorch.
            import_module(module.name)
    listed = [*privacy.PERSONAL, *privacy.IMPERSONAL]
    assert sorted(kind.__name__ for kind in record_kinds()) == sorted(kind.__name__ for kind in listed)
    assert len({kind.collection for kind in listed}) == len(listed)


def test_no_impersonal_record_is_owned_by_a_learner(school, report):
    assert [kind for kind in privacy.IMPERSONAL if school.owner.store.find(kind, report.owner)] == []


def test_an_export_has_every_collection_and_the_drafts_evidence_but_no_secret(school, report):
    amira = me(school.amira)
    (draft,) = drafting.draft(school.tess, briefs.order_for(school.tess, [amira, me(school.bo)]), "Tess")
    found = privacy.export(school.amira, amira)
    # Only a shared scene gives a seat, and no draft is waiting.
    assert [kind for kind in privacy.PERSONAL if not found[kind.collection]] == [PendingDraft, Seat]
    assert found["draft_evidence"][0]["scenario"] == draft.id
    assert MARKER in json.dumps(found["traces"]) and MARKER in json.dumps(found["cases"])
    assert "argon2" not in json.dumps(found) and school.bo.viewer.id not in json.dumps(found)
    assert json.dumps(found) == json.dumps(privacy.export(school.tess, amira))


@pytest.mark.parametrize("url", ["files"], indirect=True)
def test_after_an_erasure_no_file_has_her_words_name_or_id_and_a_classmate_is_unchanged(school, report, home):
    amira, bo = me(school.amira), me(school.bo)
    lived(school, school.bo, "orange kettle")
    (approved,) = drafting.draft(school.tess, briefs.order_for(school.tess, [amira, bo]), "Tess")
    review.approve(school.tess, approved, "Tess", "It is fine.")
    drafting.draft(school.tess, briefs.order_for(school.tess, [amira]), "Tess")
    (asked,) = drafting.draft(school.amira, briefs.request(school.amira, amira, f"I lost a {WISH}."), "")
    review.reject(school.tess, asked, "Tess", "Not now.")
    notebook.save_word(school.amira, amira, "tusk", MARKER)
    damaged = next((home / "data/traces" / amira.id).glob(f"{report.id}*"))
    damaged.write_bytes(damaged.read_bytes()[:-5])
    privacy.export(school.amira, amira)
    assert school.owner.store.damaged() and files_with(home, WISH)
    before = privacy.export(school.bo, bo)

    privacy.erase(school.tess, amira)
    assert files_with(home, MARKER, WISH, "Amira", amira.id) == []
    assert privacy.export(school.bo, bo) == before
    assert school.owner.library.get(approved.id)


def test_a_reply_on_its_way_does_not_outlive_an_erasure(school, talkative, home):
    amira, asked = me(school.amira), threading.Event()
    talkative.script("actor", lambda body: asked.set() or Stream(["Oh no.", 0.3, " That is bad luck."]))
    attempt = turns.say(school.amira, turns.start(school.amira, amira, "wet_coat"), f"I lost my {MARKER}.")
    turns.answer_in_background(school.amira, attempt)
    assert asked.wait(60)
    privacy.erase(school.tess, amira)
    settle(school.owner)
    assert files_with(home, MARKER, amira.id) == []


def test_erasing_a_class_leaves_the_other_class(school, home):
    assignments.assign(school.tess, "lost_bag", Task(school.class_a.id, LATER))
    privacy.erase_class(school.tess, school.class_a.id)
    assert files_with(home, school.class_a.id, "Amira") == []
    assert [one.name for one in learners.everyone(school.ada)] == ["Chen"]


def test_expiry_takes_the_words_and_leaves_scores_counts_rulings_and_the_notebook(school, report, home):
    amira, store = me(school.amira), school.owner.store
    rulings.override_level(school.tess, report, "C1")
    rulings.comment(school.tess, report, "Well done.")
    rulings.rule_on(school.tess, report, first_correction(report), strike=False)
    concerns.mark_seen(school.tess, concerns.unseen(school.tess, amira.id))
    before, cards = profile(school.amira), notebook.cards(school.amira, amira)
    had = {kind: len(store.find(kind, amira.id)) for kind in privacy.PERSONAL}
    assert privacy.expire(school.ada, at=now() + timedelta(29)) == 0
    assert files_with(home, MARKER)

    assert privacy.expire(school.ada, at=LATER) == 1
    assert files_with(home, MARKER) == []
    for kind, fate in privacy.PERSONAL.items():
        left = len(store.find(kind, amira.id))
        assert {"deleted": left == 0, "kept": left == had[kind], "emptied": left > 0}[fate.split()[0]], kind
    after = profile(school.amira)
    assert (after.band, after.weak_points) == ("C1", before.weak_points)
    assert after.results[0] == before.results[0].model_copy(update={"expired": True})
    assert cards and notebook.cards(school.amira, amira) == cards
    assert "Well done." in [remark.text for remark in learners.remarks(school.amira, amira.id)]
    assert rulings.queue(school.tess, [after]) == []
    assert privacy.expire(school.ada, at=LATER) == 0
    with pytest.raises(RehearseError, match="expired"):
        rulings.comment(school.tess, report, "Too late.")


def test_an_attempt_that_nobody_opened_keeps_its_scores_and_an_unfinished_one_just_goes(school, talkative):
    talked(school.amira)
    turns.say(school.amira, turns.start(school.amira, me(school.amira), "wet_coat"), "Hello.")
    assert privacy.expire(school.ada, at=LATER) == 2
    assert not school.owner.store.find(Attempt)
    assert [bool(result.estimate) for result in profile(school.amira).results] == [True]


@pytest.mark.parametrize("url", ["files"], indirect=True)
def test_one_unreadable_file_does_not_stop_the_others_expiring(school, home):
    talked(school.amira, days_ago=40)
    talked(school.bo, days_ago=40)
    newer = next((home / "data/attempts" / school.amira.viewer.id).glob("*.json"))
    newer.write_text(newer.read_text().replace(f'"format": {DATA_FORMAT}', '"format": 99'))
    with pytest.raises(RehearseError, match=r"1 learner.*newer Rehearse"):
        privacy.expire(school.ada)
    assert profile(school.bo).results[0].expired


def test_solo_data_expires_only_when_asked(workspace, monkeypatch):
    reported(workspace, days_ago=400)
    reported(workspace, days_ago=50)
    assert privacy.keep_days(workspace, me(workspace)) is None
    assert (privacy.expire(workspace), privacy.expire(workspace, days=100)) == (0, 1)
    monkeypatch.setenv("REHEARSE_KEEP_DAYS", "7")
    with Workspace(load_settings()) as asked:
        assert privacy.expire(asked) == 1


def test_an_example_for_the_examiner_is_not_kept_in_a_classmates_traces(configure, endpoint, request, home):
    configure(assessor={"stages": ["examiner"]})
    school = request.getfixturevalue("school")
    endpoint.always("assessor", json.dumps({"comments": [], "level": "B1"}))
    building.add_anchor(school.tess, reported(school.amira, [*LINES, f"I lost my {MARKER} too."]), "B1")
    building.finish(school.bo, turns.load(school.bo, me(school.bo), reported(school.bo).id))
    assert MARKER in json.dumps(endpoint.asked("assessor"))
    privacy.erase(school.tess, me(school.amira))
    assert files_with(home, MARKER) == []
