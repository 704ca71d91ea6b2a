import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.loopback import Stream
from tests.sample_school import LINES, me
from tests.samples import sketch
from tutor_core.language.names import name_patterns
from tutor_core.llm.mask import Mask
from tutor_core.llm.prompt import Prompt
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import briefs, drafting
from tutor_core.use_cases.conversations import help, turns
from tutor_core.use_cases.reports import building, second_try


def hidden(text, name="Amira Haddad", contacts=True):
    mask = Mask(name_patterns(name), contacts, [text])
    sent = mask.hide(text)
    assert mask.show(sent) == text
    return sent


@pytest.mark.needs_models
def test_no_role_gets_a_name_an_id_or_contact_details(configure, endpoint, request):
    configure(assessor={"stages": ["examiner"]})
    school = request.getfixturevalue("school")
    request.getfixturevalue("talkative")
    endpoint.always("assessor", json.dumps({"comments": [], "level": "B1"}))
    endpoint.always("drafter", sketch(title="A second coat"))
    seen = school.enrolled("John Okafor", school.class_a)
    john, details = me(seen), "I am john, Mr Okafor. Call 138 1234 5678 or write to jo.k@post.example."
    attempt = turns.start(seen, john, "wet_coat")
    for line in ("Hello, this is John. Amira and Tess saw my coat.", details, *LINES):
        attempt = turns.answer(seen, turns.say(seen, attempt, line))
        help.hint(seen, attempt)
    help.check_before_sending(seen, attempt, details)
    building.finish(seen, attempt := turns.end(seen, attempt))
    report = building.report_on(seen, attempt)
    second_try.retry(seen, report, report.assessment.evidence.lines[1], f"Hi, {details}")
    drafting.draft(seen, briefs.request(seen, john, f"{details} Amira is my friend."), "")

    sent = json.dumps([endpoint.requests, [dict(headers) for headers in endpoint.headers]]).lower()
    assert {body["model"] for body in endpoint.requests} == {"actor", "coach", "assessor", "drafter"}
    secrets = (
        "john",
        "okafor",
        "amira",
        "tess ",
        "1234 5678",
        "post.example",
        john.id,
        john.class_id,
        attempt.id,
    )
    assert [secret for secret in secrets if secret in sent] == []
    assert report.assessment.evidence.lines[1].corrections == ()


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Central Park, New York", "Central Park, New York"),
        ("Tess give us homework", "someone give us homework"),
        ("Jordan Park, Park Jordan and Mr Park ask Jordan", "someone, someone and Mr someone ask someone"),
        ("Numbers 10 20 30 40 50 60", "Numbers 10 20 30 40 50 60"),
        ("Call +33 6 12 34 56 78", "Call "),
    ],
)
def test_a_brief_loses_people_and_nothing_else(school, typed, told):
    for name in ("Jordan Park", "Amy York"):
        school.enrolled(name, school.class_b)
    assert briefs.without_people(school.tess, typed) == told


def test_the_learner_reads_their_own_name_in_the_reply(school, endpoint):
    endpoint.script("actor", Stream(["Thank you, Ro", "bin. I will call 555-0101."]))
    gateway = learners.gateway_for(school.amira, school.amira.viewer.id, "any")
    answer = gateway.ask("actor", Prompt(system="Reply.", ask="Amira, 020 7946 0958.", max_tokens=20))
    assert answer.text == "Thank you, Amira. I will call 020 7946 0958."


@pytest.mark.parametrize(
    ("name", "text", "sent"),
    [
        ("Amira Haddad", "AMIRA  haddad, Amira's bag", "Robin  Jamie, Morgan's bag"),
        ("David Smith", "Book it for david, Mr Smith.", "Book it for Robin, Mr Jamie."),
        ("Tom", "hi im tom. Tom is short.", "hi im Robin. Jamie is short."),
        ("Li Wei", "I'm liwei and I like lions", "I'm Robin and I like lions"),
        ("José", "Jose or José", "Robin or Jamie"),
        ("张伟", "我是张伟。", "我是Robin。"),
        ("S12", "This is S12.", "This is Robin."),
        ("Amira", r'"Hello\nAmira here"', r'"Hello\nRobin here"'),
        ("Amira", "Robin is Amira's friend", "Robin is Jamie's friend"),
        ("Will", "Will you help? I will. This is Will.", "Will you help? I will. This is Robin."),
        ("Will", "My name's will", "My name's Robin"),
        ("May", "May I come in May or on May 3? May.", "May I come in May or on May 3? Robin."),
        ("Rose Young", "I am young. The price rose.", "I am young. The price rose."),
    ],
)
def test_a_name_is_hidden_wherever_it_reads_as_one(name, text, sent):
    assert hidden(text, name, contacts=False) == sent


@pytest.mark.parametrize(
    "contact",
    [
        "13812345678",
        "+44 (0)20 7946 0958",
        "(415) 555-2671",
        "06.12.34.56.78",
        "１３８１２３４５６７８",
        "a+b@c.example",
    ],
)
@pytest.mark.parametrize("line", ["It is {}.", "tel:{}", "{}: call me", r"Hi\n{}"])
def test_contact_details_are_hidden_only_from_a_remote_model(line, contact):
    assert hidden(line.format(contact)) in (line.format("555-0101"), line.format("user1@example.com"))
    assert hidden(line.format(contact), contacts=False) == line.format(contact)


def test_prices_dates_and_times_are_not_taken_for_phone_numbers():
    text = "$1500000 or 1,200,000 on 2026-03-14 or 14.03.2026, 9.30-11.45 or 10:30 - 12:45, room 1204"
    assert hidden(text) == text


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["Amira", "haddad", "Robin", "555-0101", "13812345678", "a@b.cc", "and", "我"]))
)
def test_a_reply_that_repeats_the_line_gives_back_what_was_typed(parts):
    sent = hidden(", ".join(parts)).lower()
    assert not any(secret in sent for secret in ("amira", "haddad", "13812345678", "a@b.cc"))
