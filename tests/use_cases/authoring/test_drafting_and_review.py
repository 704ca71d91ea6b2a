"""From a weak point to an approved scenario, through the use cases."""

import json
import threading

import pytest

from tests.conftest import settle
from tests.loopback import Status, Stream
from tests.samples import DESCRIBED, HAPPENED, LONG_LINES, SHOP, shop, sketch
from tutor_core.errors import RehearseError
from tutor_core.llm.trace import Trace
from tutor_core.practice.scene import replay
from tutor_core.records import NOBODY
from tutor_core.scenario.changes import changes
from tutor_core.scenario.draft import Order
from tutor_core.scenario.files import export, read_bytes
from tutor_core.storage.store import NotFound
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import draft_queue, drafting, playtests, review, versions
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models

ORDER = Order(brief=drafting.brief("A2", ["past_simple"], "A dry cleaner"))
STUDY = ["Practise the past tense", "Describe your coat", "Ask about the cost of delivery"]
SHORT_FORM = {
    "id": "swim",
    "title": "游泳馆",
    "level": "Beginner",
    "roles": {"agent": "A pool receptionist", "user": "一位游客"},
    "objectives": ["询问价格", "Say which day you want to swim"],
    "opener": "Hello! Can I help you?",
    "challenge_hints": ["The pool is full"],
    "vocabulary": ["towel"],
}


@pytest.fixture
def empty(workspace, shop_file):
    """A workspace whose library does not have the sample scenario."""
    shop_file.unlink()
    return workspace


@pytest.fixture
def draft(empty):
    return drafting.import_scenarios(empty, [shop()], "Kim")[0]


def imported(workspace, content):
    return drafting.import_scenarios(
        workspace, [scenario for scenario, _ in read_bytes(content, "in.json")], "Kim"
    )


def test_a_draft_for_a_learner_records_why_and_holds_nothing_of_theirs(workspace, talkative, home, shop_file):
    learner = learners.named(workspace, "Xiaoming Li", create=True)
    attempt = turns.start(workspace, learner, "wet_coat")
    turns.answer(workspace, turns.say(workspace, attempt, LONG_LINES[1]))
    building.finish(workspace, turns.end(workspace, attempt))
    talkative.always("drafter", sketch(title="A coat for my sister"))

    made = drafting.draft(
        workspace, drafting.order_for(workspace, [learner], topic="Xiaoming at a shop"), "Kim"
    )
    (reason,) = made.review.origin.reasons
    assert made.scenario.targets == ("agreement",)
    assert [slip.line for slip in review.evidence(workspace, reason)] == [LONG_LINES[1]]
    assert workspace.store.find(Trace, NOBODY, made.review.origin.traces)
    everything = json.dumps(talkative.asked("drafter")) + (home / f"generated/{made.id}.json").read_text()
    assert "Xiaoming" not in everything
    assert "I has" not in everything


def test_only_failed_fields_go_back_with_their_findings(empty, endpoint):
    endpoint.script("drafter", sketch(objectives=STUDY), sketch(title="Another title"))
    made = drafting.draft(empty, ORDER, "Kim")
    assert (made.passed, made.review.origin.repairs) == (True, 1)
    assert (made.scenario.title, list(made.scenario.objectives)) == (SHOP["title"], SHOP["objectives"])
    orders = json.loads(endpoint.requests[1]["messages"][-1]["content"])["change only these fields"]
    assert list(orders) == ["objectives"]
    assert "Practise the past tense" in orders["objectives"]


def test_what_fails_two_repairs_reaches_the_reviewer_with_its_findings(empty, endpoint):
    endpoint.script("drafter", *[sketch(objectives=STUDY)] * 3)
    made = drafting.draft(empty, ORDER, "Kim")
    assert empty.library.draft(made.id).review.findings[0].field == "objectives"
    with pytest.raises(RehearseError, match="write a note"):
        review.approve(empty, made, "Kim")
    review.approve(empty, made, "Kim", "It is a grammar lesson.")
    assert empty.library.decisions(made.id)[-1].overruled == made.review.findings


def test_a_batch_runs_in_the_background_and_can_be_cancelled(empty, endpoint):
    reached, release = threading.Event(), threading.Event()
    endpoint.script("drafter", sketch(), lambda body: reached.set() or Stream([release, sketch()]))
    job = draft_queue.order_drafts(empty, ORDER, "Kim", count=5)
    assert reached.wait(60)
    assert job.text.startswith("Draft 2 of 5")
    draft_queue.cancel(empty, draft_queue.new_drafts(empty)[0].pending)
    release.set()
    settle(empty)
    assert (len(empty.library.drafts()), job.error) == (1, None)


def test_an_outage_saves_no_draft_and_says_why(empty, endpoint):
    endpoint.always("drafter", Status(500))
    job = draft_queue.order_drafts(empty, ORDER, "Kim")
    settle(empty)
    assert "drafter failed. scripted failure" in job.error
    assert empty.library.drafts() == []


def test_a_scenario_moves_to_another_level_as_a_new_draft(workspace, endpoint):
    endpoint.always(
        "drafter", sketch(opener="Good afternoon. What seems to be the matter?", setting="Elsewhere.")
    )
    made = drafting.draft(workspace, drafting.at_level(workspace, "wet_coat", "B2"), "Kim").scenario
    assert (made.id, made.level, made.setting) == ("wet_coat_b2", "B2", SHOP["setting"])
    assert made.opener.startswith("Good afternoon")


def test_a_learner_is_never_given_a_draft(empty, draft, home):
    learner = learners.first(empty)
    (home / "scenarios/copied.json").write_text((home / "generated/wet_coat.json").read_text())
    with pytest.raises(NotFound):
        turns.start(empty, learner, draft.id)
    assert "unapproved draft" in empty.library.problems()[0]


def test_approval_moves_the_draft_into_the_library(empty, draft, home):
    review.approve(empty, draft, "Kim")
    assert not list((home / "generated").glob("*.json"))
    assert json.loads((home / "scenarios/wet_coat.json").read_text())["title"] == SHOP["title"]
    assert empty.library.get("wet_coat") == draft.scenario


def test_two_reviewers_cannot_overwrite_each_other(empty, draft):
    review.edit(empty, draft, draft.scenario.edited(title="Mine"))
    for late in (
        lambda: review.edit(empty, draft, draft.scenario.edited(title="Yours")),
        lambda: review.approve(empty, draft, "Bo"),
    ):
        with pytest.raises(review.Conflict):
            late()
    assert empty.library.draft(draft.id).scenario.title == "Mine"


def test_a_note_drives_a_new_revision_and_an_instruction_changes_one_field(empty, draft, endpoint):
    endpoint.script(
        "drafter", sketch(title="A lost coat"), sketch(title="No", opener="Good day. Is the coat all right?")
    )
    draft_queue.request_changes(empty, draft, "Kim", "Make it about a lost coat.")
    settle(empty)
    revised = empty.library.draft(draft.id)
    assert (revised.scenario.title, revised.review.status) == ("A lost coat", "waiting")
    assert "Make it about a lost coat." in endpoint.requests[0]["messages"][-1]["content"]
    draft_queue.rewrite_field(empty, revised, "opener", "More formal")
    settle(empty)
    assert [change.field for change in changes(revised.scenario, empty.library.draft(draft.id).scenario)] == [
        "Opener"
    ]


def test_rejection_needs_a_reason(empty, draft):
    with pytest.raises(RehearseError, match="note"):
        review.reject(empty, draft, "Kim", " ")
    assert review.reject(empty, draft, "Kim", "Dull").review.status == "rejected"
    assert [(d.verdict, d.by, d.note) for d in empty.library.decisions(draft.id)] == [
        ("rejected", "Kim", "Dull")
    ]


def test_versions_roll_back_and_retire_while_old_attempts_keep_theirs(workspace):
    library, learner = workspace.library, learners.first(workspace)
    first, attempt = library.get("cafe_order"), turns.start(workspace, learner, "cafe_order")
    draft = review.edit(
        workspace, drafting.new_version(workspace, first.id, "Kim"), first.edited(title="Lunch")
    )
    assert library.get(first.id) == first
    review.approve(workspace, draft, "Kim")
    assert library.get(first.id).title == "Lunch"
    assert turns.load(workspace, learner, attempt.id).scenario == first

    versions.retire(workspace, first.id, "Kim")
    with pytest.raises(NotFound):
        turns.start(workspace, learner, first.id)
    versions.roll_back(workspace, first.id, 1, "Bo")
    assert [version.title for version in library.versions(first.id)] == [first.title, "Lunch", first.title]
    assert library.get(first.id) == first


def test_a_simulated_learner_plays_and_counts_toward_nobody(empty, draft, talkative):
    talkative.script("coach", *(json.dumps({"sentence": line}) for line in (HAPPENED, DESCRIBED)))
    attempt = playtests.start(empty, draft.scenario.edited(max_turns=2))
    playtests.simulate(empty, attempt)
    settle(empty)
    assert len(replay(playtests.load(empty, attempt.id)).met) == 2
    assert learners.everyone(empty) == []


def test_the_short_form_imports_and_its_chinese_blocks_approval_until_translated(empty, endpoint):
    (draft,) = imported(empty, json.dumps(SHORT_FORM, ensure_ascii=False).encode())
    assert (draft.scenario.level, draft.scenario.challenges) == ("A2", ("The pool is full",))
    with pytest.raises(RehearseError, match="cannot be approved"):
        review.approve(empty, draft, "Kim", "Never mind")

    english = {"游泳馆": "At the pool", "一位游客": "A visitor", "询问价格": "Ask about the price"}
    endpoint.always(
        "drafter", lambda body: json.dumps({"english": english[json.loads(body["messages"][-1]["content"])]})
    )
    assert review.offer_translations(empty, draft) == english
    scenario = review.approve(empty, review.accept_translations(empty, draft, english), "Kim", "Checked")
    assert scenario.objectives[0] == "Ask about the price"
    assert scenario.gloss("A visitor", "zh") == "一位游客"


def test_an_edit_into_english_keeps_the_original_as_a_gloss():
    ((scenario, _),) = read_bytes(json.dumps(SHORT_FORM).encode(), "in.json")
    assert review.with_changes(scenario, {"title": "At the pool"}).gloss("At the pool", "zh") == "游泳馆"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them_import_the_same(empty, encoding):
    text = json.dumps(SHOP | {"level": "a2 "}, indent=2).replace("\n", "\r\n")
    assert imported(empty, text.encode(encoding))[0].scenario == shop()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(SHOP | {"id": "../../evil"}), "id: an id is"),
        (json.dumps(SHOP | {"targets": ["magic"]}), "'magic' is not a skill"),
        (json.dumps(SHOP | {"format": 2, "novel": 1}), "newer Rehearse"),
        (json.dumps([SHOP, SHOP | {"id": "b", "opener": ""}]), "scenario 2: opener"),
        (json.dumps([SHOP, SHOP]), "already a draft"),
        ('{"id": "a",\n}', "line 2"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 1_000_001, "1 MB"),
        ("7", "not a scenario"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_file_names_its_cause_and_imports_nothing(empty, content, cause):
    with pytest.raises(RehearseError, match=cause):
        imported(empty, content.encode())
    assert empty.library.drafts() == []


def test_an_export_of_many_imports_as_drafts_of_their_next_versions(workspace):
    some = workspace.library.approved()[:3]
    assert [draft.scenario for draft in imported(workspace, export(some).encode())] == some


def test_a_broken_file_is_reported_by_name_and_field_and_never_overwritten(empty, home):
    (home / "generated").mkdir()
    broken = home / "generated/wet_coat.json"
    broken.write_text(content := json.dumps(SHOP | {"level": "Z9"}))
    drafting.import_scenarios(empty, [shop()], "Kim")
    (problem,) = empty.library.problems()
    assert problem.startswith("generated/wet_coat.json: level:")
    assert (broken.read_text(), len(empty.library.drafts())) == (content, 1)
