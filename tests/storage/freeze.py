"""Makes the frozen sample of the current format, once: python -m tests.storage.freeze

No test runs this. The sample's worth is that it stays as the version of its day wrote it.
"""

import itertools
import os
import shutil
import subprocess
import sys
from base64 import b64encode
from contextlib import chdir, closing, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.coaching import proofread
from tests.loopback import Loopback
from tests.postgres import Postgres, programs
from tests.samples import ASKED, FRESH_REPLIES, HAPPENED, LONG_LINES, SHOP, shop, sketch
from tests.speech.sound import quiet
from tutor_core.errors import RehearseError
from tutor_core.evaluation import cases
from tutor_core.learner.can_do import sample_of
from tutor_core.learner.concern import Concern
from tutor_core.learner.recording import Recording
from tutor_core.records import DATA_FORMAT, DataFormat, now
from tutor_core.school.accounts import SetupCode
from tutor_core.school.roster import Entry
from tutor_core.settings import Settings
from tutor_core.speech.audio import wav_of
from tutor_core.use_cases import achievements, concerns
from tutor_core.use_cases.admin import backup
from tutor_core.use_cases.authoring import briefs, drafting, review
from tutor_core.use_cases.classes import assignments, enrolment, live_console, marks, rosters, sign_in
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import help, notebook, shared_scenes, turns
from tutor_core.use_cases.courses import keeping
from tutor_core.use_cases.pending import PendingDraft, PendingErasure
from tutor_core.use_cases.reports import building, debriefs, rulings
from tutor_core.use_cases.shelves import Shelved
from tutor_core.use_cases.workspace import Workspace

ROLES = """
roles.actor = {model = "actor"}
roles.reader = {model = "none"}
roles.coach = {model = "coach", stages = ["style"]}
roles.assessor = {model = "assessor", stages = []}
roles.drafter = {model = "drafter", stages = ["full_draft"]}
"""
ADMIN = ("Sample Teacher", "sample password")


def open_school(workspace):
    code = sign_in.issue_setup_code(workspace)
    (unused,) = workspace.store.find(SetupCode)
    sign_in.create_admin(workspace, code, *ADMIN)
    workspace.store.put(unused)  # The first account ends it, so no real school has both.
    with suppress(RehearseError):
        sign_in.as_staff(workspace, "Nobody", "a wrong password", "browser")
    made = rosters.create(workspace, "Sample class 7B")
    entries = [Entry(name="Sample Ana", stated_level="A2"), Entry(name="Sample 伟", first_language="zh")]
    enrolment.enrol(workspace, made.id, entries)
    partner = {"name": "Kim", "role": "The customer's friend", "objectives": ["Ask when the shop closes"]}
    pair = shop(id="two_coats", title="Two coats", cast=[*SHOP["cast"], partner])
    for draft in drafting.import_scenarios(workspace, [shop(), pair], ADMIN[0]):
        review.approve(workspace, draft, ADMIN[0], "A sample.")
    assignments.assign(workspace, "wet_coat", Task(made.id, now() + timedelta(7)))
    members = rosters.members(workspace, made.id)
    (task, _), *_ = marks.gradebook(workspace, made.id).homework
    assignments.allow(workspace, task, members[1].id, due=now() + timedelta(9))
    sign_in.spare_code(workspace, members[1])
    return members


def play(workspace, attempt, *lines):
    for line in lines:
        attempt = turns.answer(workspace, turns.say(workspace, attempt, line))
    return attempt


def finish(workspace, attempt):
    building.finish(workspace, ended := turns.end(workspace, attempt))
    return ended


def practise(workspace, ana, wei):
    done = finish(workspace, play(workspace, turns.start(workspace, ana, "wet_coat"), *LONG_LINES))
    report = building.saved_report(workspace, ana, done.id)
    rulings.comment(workspace, report, "A clear story.")
    building.add_anchor(workspace, report, "B1")
    notebook.save_word(workspace, ana, "button", "纽扣")
    cases.keep(workspace, done.id)
    (draft,) = drafting.draft(workspace, briefs.order_for(workspace, [ana]), ADMIN[0])
    review.edit(workspace, draft, draft.scenario.edited(closing="Goodbye for now."))
    rulings.add_correction(workspace, report, 1, "colleague", "assistant", "word_choice")

    going = help.hint(workspace, play(workspace, turns.start(workspace, wei, "wet_coat"), HAPPENED))
    going = turns.undo(workspace, turns.say(workspace, going, "Sorry, no."))
    live_console.send_hint(workspace, [going], "Say what colour it is.")
    for paused in (True, False):
        live_console.pause(workspace, [going], paused)

    hosted = shared_scenes.host(workspace, ana, "two_coats")
    joined = shared_scenes.join(workspace, wei, hosted.id, "Kim")
    play(workspace, hosted, ASKED)
    play(workspace, joined, "When does the shop close?")
    hosted, joined = finish(workspace, hosted), finish(workspace, joined)
    debriefs.reflect(workspace, hosted, ["I asked about the price first.", "", ""], 4)
    debriefs.leave_note(workspace, joined, hosted.seat, "Your question was clear.")

    errand = turns.start(workspace, wei, "town_errand")
    for event in errand.scenario.world.events:
        live_console.inject(workspace, errand, event)
    name = next(name for name, variable in errand.scenario.world.state.items() if variable.allows(3))
    live_console.set_state(workspace, errand, name, 3)
    finish(workspace, errand)
    workspace.store.put(Recording(owner=ana.id, attempt=done.id, wav=b64encode(wav_of(quiet(0.01))).decode()))
    concerns.flag(workspace, Concern(owner=wei.id, text="A sample of a worrying line.", place="help"))
    workspace.store.put(PendingErasure(learners=("gone",)))
    achievements.rule_on(workspace, wei, "Can describe a coat", True)
    workspace.store.put(sample_of(report))
    keeping.save(
        workspace,
        {"title": "Sample course", "level": "A2", "units": [{"scenario": "wet_coat", "aim": "Coats."}]},
    )
    finish(workspace, play(workspace, turns.start(workspace, wei, "best_day_talk"), LONG_LINES[0]))
    workspace.store.put(DataFormat())
    workspace.store.put(
        PendingDraft(work=briefs.order_for(workspace, [ana]), by=ADMIN[0], started_by="owner")
    )


def freeze(target, scratch):
    home, replies = scratch / "home", itertools.cycle(FRESH_REPLIES)
    home.mkdir()
    (home / "rehearse.toml").write_text(ROLES)
    with closing(Loopback()) as model:
        model.always("actor", lambda body: next(replies))
        model.always("coach", proofread())
        model.always("drafter", sketch(title="A dress for my sister"))
        with Workspace(Settings(home=home, mode="school", OPENAI_BASE_URL=model.url)) as workspace:
            practise(workspace, *open_school(workspace))
    with Workspace(Settings(home=home)) as workspace:  # Closing wrote the last counts.
        held = {one.collection for one in workspace.store.dump()} | {Shelved.collection}
        if missing := backup.KINDS.keys() - held:
            sys.exit(f"The sample needs a record of each kind. Add: {', '.join(sorted(missing))}.")
        backup.save(workspace, target / "backup.zip")
    shutil.copytree(home, target / "home", ignore=shutil.ignore_patterns("locks", "rehearse.toml"))
    with closing(Postgres()) as server:
        server.start()
        with Workspace(Settings(home=scratch, database_url=(url := server.new_database()))) as workspace:
            backup.restore(workspace, target / "backup.zip")
        dump = subprocess.check_output([programs() / "pg_dump", "--inserts", "--no-owner", url], text=True)
    statements = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]
    (target / "database.sql").write_text("\n".join(statements) + "\n")


if __name__ == "__main__":
    folder = Path(__file__).resolve().parent / "frozen" / f"format_{DATA_FORMAT}"
    if folder.exists():
        sys.exit(f"{folder} is frozen. Only a new format gets a new sample.")
    for name in [name for name in os.environ if name.startswith(("REHEARSE_", "OPENAI_"))]:
        del os.environ[name]
    with TemporaryDirectory() as temporary, chdir(temporary):  # Away from any .env.
        freeze(folder, Path(temporary))
