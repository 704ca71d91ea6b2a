"""A workspace that a tab still holds allows nothing once its visitor has lost access."""

import pytest

from tests.conftest import settle
from tests.sample_school import PASSWORD, me, talked
from tests.samples import HAPPENED
from tutor_core.practice.scene import replay
from tutor_core.use_cases import attempts
from tutor_core.use_cases.classes import live_console, marks, privacy, rosters, sign_in
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.permissions import Forbidden


def remove(school):
    sign_in.remove_account(
        school.ada, next(one for one in sign_in.accounts(school.ada) if one.name == "Tess")
    )


LOSSES = {
    "removal": remove,
    "new password": lambda school: sign_in.reset_password(school.ada, "Tess", PASSWORD + "2"),
    "change of class": lambda school: rosters.change_teachers(
        school.ada, school.class_a.id, removed=[school.tess.viewer.id]
    ),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.needs_models
def test_a_teachers_open_tab_can_no_longer_watch_steer_or_download(talkative, school, loss):
    tab = sign_in.workspace_for(school.owner, sign_in.as_staff(school.visitor, "Tess", PASSWORD, ""))
    amira, attempt = me(school.amira), talked(school.amira)
    calls = [
        lambda: live_console.watch(tab, amira.id, attempt.id),
        lambda: live_console.pause(tab, [attempt]),
        lambda: privacy.export(tab, amira),
        lambda: marks.gradebook(tab, school.class_a.id),
        lambda: rosters.profiles(tab, school.class_a.id),
    ]
    for call in calls:
        call()
    LOSSES[loss](school)
    for call in calls:
        with pytest.raises(Forbidden):
            call()


@pytest.mark.needs_models
def test_a_new_code_ends_a_learners_open_tab_but_their_last_line_is_answered(talkative, school):
    token = sign_in.as_learner(school.visitor, school.class_a.code, school.codes["Amira"], "")
    tab = sign_in.workspace_for(school.owner, token)
    amira = me(tab)
    turns.send(tab, attempt := turns.start(tab, amira, "wet_coat"), HAPPENED)
    sign_in.issue_code(school.tess, amira)
    for call in (lambda: turns.send(tab, attempt, "Hello?"), lambda: notebook.export_for_anki(tab, amira)):
        with pytest.raises(Forbidden):
            call()
    settle(school.owner)
    assert len(replay(attempts.latest(school.tess, attempt)).lines) == 3
