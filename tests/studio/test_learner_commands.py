import json

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.sample_school import PASSWORD, SLIP, School, files_with, reported
from tutor_core.use_cases.classes import sign_in


def run(*arguments, fails=False, **options):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert (result.exit_code != 0) == fails, result.output
    return result.stderr if fails else result.stdout


@pytest.mark.needs_models
def test_show_export_and_erase(workspace, home):
    report = reported(School(workspace).amira)
    shown = json.loads(run("learner", "show", "amira", "--json"))
    assert (shown["cefr"], shown["weak_points"][0]["skill"]) == (report.assessment.estimate.band, "agreement")
    assert shown["scenarios"]["lost_bag"]["count"] == 1
    assert "wrong 1 of" in run("learner", "show", "Amira")
    assert "not rated yet" in run("learner", "show", "Bo")

    exported = run("learner", "export", "Amira")
    assert SLIP in exported and exported == run("learner", "export", "Amira")
    assert json.loads(exported) == json.loads(run("learner", "export", "Amira", "--json"))

    assert "--yes" in run("learner", "erase", "Amira", fails=True)
    assert files_with(home, SLIP)
    run("learner", "erase", "Amira", "--yes")
    assert files_with(home, SLIP, "Amira") == []
    assert "no learner called Amira" in run("learner", "show", "Amira", fails=True)


def test_two_of_one_name_are_told_apart_by_id(workspace):
    school = School(workspace)
    second = school.enrolled("Bo", school.class_b).viewer.id
    assert second in run("learner", "erase", "Bo", "--yes", fails=True)
    run("learner", "erase", second, "--yes")
    listed = [json.loads(line) for line in run("learner", "list", "--json").splitlines()]
    assert [(one["name"], one["class"]) for one in listed] == [("Amira", "7A"), ("Bo", "7A"), ("Chen", "7B")]


@pytest.mark.needs_models
def test_expire_applies_the_schools_period_even_from_a_shell_with_no_mode(workspace):
    school = School(workspace)
    for seen, days_ago in ((school.amira, 31), (school.amira, 10), (workspace, 31)):
        reported(seen, days_ago=days_ago)
    assert json.loads(run("learner", "expire", "--json")) == {"expired": 1}
    assert "--days" in run("learner", "expire", "--sample", fails=True)
    assert run("learner", "expire", "--days", "5").startswith("2 ")


def test_a_lost_password_is_set_in_the_terminal(workspace):
    visitor, new = School(workspace).visitor, f"{PASSWORD} again"
    run("account", "password", "Ada", input=f"{new}\n{new}\n")
    assert sign_in.viewer_for(visitor, sign_in.as_staff(visitor, "Ada", new, "tab")).role == "admin"
