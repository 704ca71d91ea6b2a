from datetime import timedelta

import pytest

from tests.sample_school import PASSWORD, files_with, me
from tutor_core.errors import RehearseError
from tutor_core.records import now
from tutor_core.school.accounts import VISITOR, Account
from tutor_core.settings import load_settings
from tutor_core.use_cases.classes import sign_in, throttle
from tutor_core.use_cases.workspace import Workspace


def enter(school, name="Amira", code=None, browser="tab"):
    return sign_in.as_learner(school.visitor, school.class_a.code, code or school.codes[name], browser)


def who(school, token):
    return sign_in.viewer_for(school.visitor, token).name


def test_the_first_admin_needs_the_terminals_code_which_works_once(workspace):
    code, visitor = sign_in.issue_setup_code(workspace), workspace.seen_by(VISITOR)
    with pytest.raises(RehearseError, match="not the code"):
        sign_in.create_admin(visitor, "AAAA-AAAA-AAAA", "Eve", PASSWORD)
    with pytest.raises(RehearseError, match="10 to 200"):
        sign_in.create_admin(visitor, code, "Ada", "short")
    token = sign_in.create_admin(visitor, code.lower(), "Ada", PASSWORD)
    assert sign_in.viewer_for(visitor, token).role == "admin"
    with pytest.raises(RehearseError, match="has been used"):
        sign_in.create_admin(visitor, code, "Eve", PASSWORD)
    assert sign_in.issue_setup_code(workspace) is None


def test_codes_work_however_they_are_typed_but_only_in_their_class(school):
    code = school.codes["Amira"]
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    for typed in (code.lower(), f" {code.replace('-', ' ')} ", wide):
        assert who(school, enter(school, code=typed)) == "Amira"
    for wrong in (school.codes["Chen"], code[:-1] + "0"):
        with pytest.raises(RehearseError, match="codes is wrong"):
            enter(school, code=wrong)


def test_no_password_code_or_token_is_stored(school, home):
    tokens = [enter(school), sign_in.as_staff(school.visitor, " tess ", PASSWORD, "tab")]
    code = school.codes["Amira"]
    assert files_with(home, PASSWORD, code, code.replace("-", ""), *(t.split(".")[1] for t in tokens)) == []
    assert all(one.hash.startswith("$argon2id$") for one in school.owner.store.find(Account))


def test_a_token_outlasts_a_restart_but_not_a_day_or_signing_out(school, monkeypatch):
    token, other = enter(school), enter(school)
    with Workspace(load_settings()) as restarted:
        assert sign_in.viewer_for(restarted, token) == school.amira.viewer
    sign_in.sign_out(school.amira, other)
    assert (who(school, token), who(school, other)) == ("Amira", "")
    for forged in ("", "..", f"{school.bo.viewer.id}.{token.split('.')[1]}"):
        assert sign_in.viewer_for(school.visitor, forged) == VISITOR
    monkeypatch.setattr(sign_in, "now", lambda: now() + timedelta(hours=13))
    assert who(school, token) == ""


def test_a_new_code_ends_the_old_one_and_its_sign_ins(school):
    token, new = enter(school), sign_in.issue_code(school.tess, me(school.amira))
    assert (who(school, token), who(school, enter(school, code=new))) == ("", "Amira")
    with pytest.raises(RehearseError, match="wrong"):
        enter(school)


def test_guessing_one_code_is_throttled_from_any_browser_and_the_class_still_gets_in(school, monkeypatch):
    for number in range(throttle.MOST_TRIES):
        with pytest.raises(RehearseError, match="codes is wrong"):
            enter(school, code=school.codes["Amira"][:2] + "000000", browser=f"tab {number}")
    with pytest.raises(RehearseError, match="Too many"):
        enter(school)
    assert {who(school, enter(school, "Bo")) for _ in range(throttle.MOST_TRIES + 1)} == {"Bo"}
    monkeypatch.setattr(throttle, "now", lambda: now() + throttle.WINDOW)
    assert who(school, enter(school)) == "Amira"


def test_guessing_names_from_one_browser_is_throttled_and_tells_nothing(school):
    for name in ("Tess", "Omar", "Nobody", "Ada", ""):
        with pytest.raises(RehearseError, match="The name or the password is wrong"):
            sign_in.as_staff(school.visitor, name, "a wrong password", "one tab")
    with pytest.raises(RehearseError, match="Too many"):
        sign_in.as_staff(school.visitor, "Tess", PASSWORD, "one tab")
    assert who(school, sign_in.as_staff(school.visitor, "Tess", PASSWORD, "another")) == "Tess"


def test_changing_a_password_signs_out_other_browsers(school):
    old = sign_in.as_staff(school.visitor, "Tess", PASSWORD, "tab")
    with pytest.raises(RehearseError, match="old password"):
        sign_in.change_password(school.tess, "not my password", "a brand new password")
    new = sign_in.change_password(school.tess, PASSWORD, "a brand new password")
    assert (who(school, old), who(school, new)) == ("", "Tess")
    assert sign_in.as_staff(school.visitor, "Tess", "a brand new password", "tab")


def test_accounts_have_distinct_names_and_the_last_admin_stays(school):
    ada, _, tess = sign_in.accounts(school.ada)
    token = sign_in.as_staff(school.visitor, "Tess", PASSWORD, "tab")
    for name, cause in (("TESS", "that name"), ("  ", "a name")):
        with pytest.raises(RehearseError, match=cause):
            sign_in.add_account(school.ada, name, "teacher", PASSWORD)
    with pytest.raises(RehearseError, match="one admin"):
        sign_in.remove_account(school.ada, ada)
    sign_in.remove_account(school.ada, tess)
    assert who(school, token) == ""


def test_a_class_that_makes_the_same_slip_locks_nobody_out(school):
    for number in range(30):
        for wrong in ("", school.class_a.code, school.codes["Amira"][:-1]):
            with pytest.raises(RehearseError, match="second one on your slip"):
                enter(school, code=wrong or " ", browser=f"tab {number}")
    assert who(school, enter(school)) == "Amira"


def test_a_new_password_lifts_the_lock(school):
    for _ in range(throttle.MOST_TRIES):
        with pytest.raises(RehearseError, match="password is wrong"):
            sign_in.as_staff(school.visitor, "Tess", "a wrong password", "tab")
    sign_in.reset_password(school.ada, "Tess", "a brand new password")
    assert who(school, sign_in.as_staff(school.visitor, "Tess", "a brand new password", "tab")) == "Tess"


def test_slips_printed_again_sign_nobody_out_and_the_code_in_use_goes_on_working(school, home):
    token = enter(school)
    spares = [sign_in.spare_code(school.tess, me(school.amira)) for _ in range(5)]
    assert (
        who(school, token)
        == who(school, enter(school))
        == who(school, enter(school, code=spares[-1]))
        == "Amira"
    )
    assert files_with(home, *(code.replace("-", "") for code in spares)) == []
    with pytest.raises(RehearseError, match="wrong"):
        enter(school, code=spares[0])
    sign_in.issue_code(school.tess, me(school.amira))
    with pytest.raises(RehearseError, match="wrong"):
        enter(school, code=spares[-1])
