"""A class from the command line."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.samples import DESCRIBED, HAPPENED
from tutor_core.records import now

pytestmark = pytest.mark.needs_models


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.stderr if fails else [json.loads(line) for line in result.stdout.splitlines()]


def statuses(name):
    return {
        row["name"]: [one["status"] for one in row["assignments"]] for row in run("class", "gradebook", name)
    }


def test_a_class_is_made_enrolled_set_work_marked_moved_and_archived(talkative, shop_file, home):
    (home / "7b.csv").write_text("Student ID,Name\n71,Ann\n72,Bo\n73,Cy\n,Total: 3")
    for name in ("7B", "7C"):
        run("class", "create", name)
    assert [row["student_id"] for row in run("class", "enrol", "7b", "7b.csv")] == ["71", "72", "73"]
    assert "has passed" in run("class", "assign", "7B", "wet_coat", "--due", "2020-01-01", fails=True)
    run("class", "assign", "7B", "wet_coat", "--due", (now() + timedelta(3)).date())
    for name, lines in (("Ann", [HAPPENED, DESCRIBED]), ("Bo", ["ok", "yes", "no"])):
        (home / "lines.txt").write_text("\n".join(lines))
        run("play", "wet_coat", "--script", "lines.txt", "--learner", name)
    assert statuses("7B") == {"Ann": ["done"], "Bo": ["started"], "Cy": ["to_do"]}

    run("class", "move", "Bo", "--to", "7C")
    run("class", "archive", "7B")
    assert (statuses("7B"), statuses("7C")) == ({"Ann": ["done"], "Cy": ["to_do"]}, {"Bo": []})
    assert run("learner", "show", "Bo")[0]["attempts"] == 1
    assert [(row["name"], row["learners"], row["archived"]) for row in run("class", "list")] == [
        ("7C", 1, False),
        ("7B", 2, True),
    ]
    assert "no class called 9Z" in run("class", "gradebook", "9Z", fails=True)
