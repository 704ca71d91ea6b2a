import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.conftest import KEY
from tests.loopback import Status
from tests.samples import HAPPENED, LONG_LINES, SHOP, sketch

pytestmark = pytest.mark.needs_models


def run(*arguments, fails=False, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert (result.exit_code != 0) == fails, result.output
    return result


def rows(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


@pytest.fixture
def write(tmp_path):
    def save(name, *lines, encoding="utf-8"):
        text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def test_play_reports_and_stores_nothing_without_a_learner(talkative, write, home):
    (played,) = rows(
        "play", write("s.json", SHOP), "--script", write("s.txt", "", *LONG_LINES, encoding="utf-8-sig")
    )
    reading = played["turns"][1].pop("reading")
    assert (reading["objectives"], reading["concern"]) == (["Say what happened"], False)
    assert played["turns"][:2] == [
        {"speaker": "Noor", "text": SHOP["opener"], "fallback": False},
        {"speaker": "learner", "text": LONG_LINES[0], "fallback": False},
    ]
    assert [error["quote"] for error in played["report"]["errors"]] == ["has"]
    assert 1 <= played["report"]["level"] <= 5
    assert not list(home.rglob("*.json"))


def test_a_learners_errors_aim_the_next_draft_which_is_playable_once_approved(
    talkative, write, shop_file, home
):
    script = write("s.txt", *LONG_LINES)
    run("play", "wet_coat", "--script", script, "--learner", "张伟")
    talkative.always("drafter", sketch(title="My sister's coat"))
    (made,) = rows("draft", "--learner", "张伟")
    name = made["scenario"]["id"]
    assert (made["scenario"]["targets"], made["passed"]) == (["agreement"], not made["findings"])
    assert "no approved scenario" in run("play", name, "--script", script, fails=True).stderr
    assert (
        "unapproved" in run("play", home / f"generated/{name}.json", "--learner", "张伟", fails=True).stderr
    )
    run("scenarios", "approve", name)
    assert name in [row["id"] for row in rows("scenarios", "list")]


def test_play_takes_typed_lines(talkative, shop_file):
    result = run("play", "wet_coat", input=f"/hint\n{'a' * 2001}\n{HAPPENED}\n/end\n")
    assert "[x] Say what happened" in result.stdout
    assert "Try this next" in result.stderr
    assert "2,000" in result.stderr


def test_an_outage_is_no_failure_but_a_wrong_key_is(endpoint, write, shop_file):
    arguments = ("play", "wet_coat", "--script", write("s.txt", HAPPENED))
    endpoint.always("actor", Status(500))
    endpoint.always("coach", Status(500))
    (played,) = rows(*arguments)
    assert (played["turns"][-1]["fallback"], played["report"]["unchecked"]) == (True, [1])
    endpoint.always("actor", Status(401, KEY))
    output = run(*arguments, fails=True).output
    assert "refused the API key" in output
    assert KEY not in output


def test_check_reads_text_and_json_lines(talkative, write):
    text = "I has an appointment."
    (plain,) = rows("check", write("a.txt", text))
    first, second = rows("check", write("a.jsonl", {"id": "x", "text": text}, {"id": "y", "text": ""}))
    assert (plain["id"], first["id"], second["errors"]) == (1, "x", [])
    assert plain["errors"] == first["errors"]
    (error,) = first["errors"]
    assert (text[error["start"] : error["end"]], error["fix"], error["skill"]) == ("has", "have", "agreement")


def test_assess_only_needs_no_chat_model(write):
    turns = [
        {"speaker": "Noor", "text": SHOP["opener"]},
        *({"speaker": "Learner", "text": text} for text in LONG_LINES),
    ]
    file = write(
        "t.jsonl", {"id": "a", "turns": turns, "objectives": SHOP["objectives"]}, {"id": "b", "turns": []}
    )
    rated, unrated = rows("assess", file, "--only", "level")
    assert (unrated["cefr"], unrated["level"]) == (None, None)
    assert [goal["met"] for goal in rows("assess", file, "--only", "objectives")[0]["objectives"]] == [
        True,
        True,
        False,
    ]
    whole = rows("assess", file)[0]
    assert (whole["cefr"], whole["unchecked"]) == (rated["cefr"], [1, 2, 3])


@pytest.mark.parametrize(
    ("command", "lines", "encoding", "cause"),
    [
        ("check", ["fine", "a" * 2001], "utf-8", "line 2: A line can have 2,000"),
        ("check", ["café"], "cp1252", "not UTF-8"),
        ("check", ["hello"], "utf-16-le", "not UTF-8"),
        ("check", [{"text": "ok"}, {"txt": "no"}], "utf-8", "Line 2: text: Field required"),
        ("assess", ["not json"], "utf-8", "one JSON object on each line"),
    ],
)
def test_bad_input_names_its_cause_before_any_output(write, command, lines, encoding, cause):
    result = run(command, write("in.txt", *lines, encoding=encoding), fails=True)
    assert cause in result.stderr
    assert result.stdout == ""


def test_import_approve_and_export_round_trip(write):
    assert rows("scenarios", "import", write("s.json", SHOP))[0]["id"] == "wet_coat"
    assert "wet_coat" not in run("scenarios", "list").stdout
    run("scenarios", "approve", "wet_coat")
    exported = json.loads(run("scenarios", "export", "wet_coat").stdout)
    assert exported == SHOP | {"cast": [SHOP["cast"][0] | {"secrets": []}]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("draft", "--target", "magic"), "not a skill"),
        (("draft", "--level", "Z"), "Level"),
        (("draft", "--learner", "Nobody"), "no learner called Nobody"),
        (("draft",), "needs a chat model"),
        (("play", "cafe_order"), "needs a chat model"),
        (("play", "missing.json"), "Could not read"),
        (("scenarios", "approve", "../x"), "no draft"),
    ],
)
def test_failures_name_their_cause(arguments, cause):
    assert cause in run(*arguments, fails=True).stderr


def test_doctor_says_what_is_wrong(endpoint, home):
    for model in ("actor", "coach", "assessor", "drafter"):
        endpoint.always(model, "Hello.")
    assert all(check["ok"] for check in rows("doctor"))
    endpoint.always("coach", Status(404))
    assert "does not know the model coach" in run("doctor", fails=True).stderr
    (home / "rehearse.toml").write_text("[roles.actr]")
    assert "rehearse.toml: roles.actr" in run("doctor", fails=True).stderr


def test_a_named_model_never_gets_the_default_key(endpoint, home):
    (home / "rehearse.toml").write_text(
        f'[models.own]\nmodel = "m"\nbase_url = "{endpoint.url}"\n[roles.actor]\nmodel = "own"'
    )
    endpoint.always("m", "Hello.")
    run("doctor")
    assert KEY not in endpoint.headers[0]["Authorization"]


def test_eval_measures_the_engine_beside_a_plain_prompt(endpoint, tmp_path):
    endpoint.always("actor", "As an AI language model, I can write `code`.")
    endpoint.always("coach", json.dumps({"sentence": "A tea, please."}))
    (figures,) = rows(
        "eval", "cafe_order", "--player", "correct", "--player", "off_topic", "--out", tmp_path / "talks.json"
    )
    ours, plain = figures["rehearse"], figures["plain"]
    assert (ours["rules_kept"], ours["facts_right"], ours["valid_structured_output"]) == (1, 1, 1)
    assert (plain["rules_kept"], plain["facts_right"], plain["turns"]) == (0, 0, ours["turns"])
    assert ours["fallbacks"] > 0
    assert len(json.loads((tmp_path / "talks.json").read_text())["rehearse"]) == 2


def test_a_trace_becomes_a_regression_case(talkative, write, shop_file, home):
    run("play", "wet_coat", "--script", write("s.txt", *LONG_LINES), "--learner", "Ana")
    case = json.loads(
        (home / rows("eval", "--keep", talkative.headers[0]["X-Request-ID"])[0]["case"]).read_text()
    )
    assert case["lines"] == LONG_LINES[:1]
    (figures,) = rows("eval", "--player", "nearly_silent", "--no-baseline")
    assert figures["cases"]["turns"] == 1


def test_eval_reports_the_drafters_yield(endpoint):
    endpoint.always("drafter", sketch())
    (figures,) = rows("eval", "--drafts", "2")
    assert (figures["rehearse"]["passed"], figures["rehearse"]["near_duplicates"]) == (1.0, 0)


def test_play_stops_with_the_providers_own_message_when_the_model_is_retired(endpoint, tmp_path):
    endpoint.always("actor", Status(400, "The model `actor` has been decommissioned."))
    (script := tmp_path / "lines.txt").write_text("A tea, please.")
    result = CliRunner().invoke(main, ["play", "cafe_order", "--script", str(script)])
    assert result.exit_code == 1
    assert "The provider says: The model `actor` has been decommissioned." in result.stderr


def test_the_secrets_of_a_hosted_demo_reach_the_commands_and_the_mode_may_be_in_capitals(home, tmp_path):
    (home / ".streamlit").mkdir()
    (home / ".streamlit/secrets.toml").write_text('REHEARSE_MODE = "SCHOOL"')
    script = (
        "from studio.cli import main; from tutor_core.settings import load_settings;"
        "main(['learner', 'list'], standalone_mode=False); print(load_settings().mode)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split()[-1] == "school"
