"""A worrying line reaches a person, wherever it was typed, and stays until someone has looked."""

import json
import socketserver
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.conftest import settle
from tests.readings import by_line, meaning
from tests.sample_school import files_with, me
from tutor_core.errors import RehearseError
from tutor_core.learner.concern import Concern
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.use_cases import alerts, attempts, concerns
from tutor_core.use_cases.admin import housekeeping
from tutor_core.use_cases.authoring import briefs
from tutor_core.use_cases.classes import live_console, privacy, rosters
from tutor_core.use_cases.concerns import NeedsCare
from tutor_core.use_cases.conversations import help, turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building, debriefs

WORRY, SECOND, RUDE = "Things are bad at home, zebra.", "It is worse now, okapi.", "You great wombat."
pytestmark = pytest.mark.usefixtures("scripted", "market_library")


@pytest.fixture
def scripted(endpoint, configure, monkeypatch, hook):
    monkeypatch.setenv("REHEARSE_TRUSTED_ADULT", "Ms Sample in room 4")
    configure(reader={"model": "reader"})
    worrying = meaning(concern=True)
    endpoint.always("reader", by_line({WORRY: worrying, SECOND: worrying, RUDE: meaning(rude=True)}))


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts += [body] if self.server.status == 200 else []
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Mailbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.posts.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


def serving(server):
    server.posts, server.status = [], 200
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def hook(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hook)
    monkeypatch.setenv("REHEARSE_ALERT_WEBHOOK", f"http://127.0.0.1:{server.server_port}/secret-path")
    yield from serving(server)


@pytest.fixture
def mailbox(monkeypatch):
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Mailbox)
    monkeypatch.setenv("REHEARSE_ALERT_SMTP", f"smtp://127.0.0.1:{server.server_address[1]}")
    monkeypatch.setenv("REHEARSE_ALERT_TO", "safeguarding@school.example")
    yield from serving(server)


def begin(seen):
    return turns.start(seen, me(seen), "wet_coat")


def say(seen, attempt, text):
    answered = turns.answer(seen, turns.say(seen, attempt, text))
    settle(seen)
    return answered


def waiting(seen):
    return [one.concern.text for one in concerns.waiting_for_viewer(seen)]


def test_the_learner_is_told_whom_to_talk_to_and_no_later_prompt_holds_the_line(school, talkative):
    attempt = begin(school.amira)
    scene = replay(attempt := say(school.amira, attempt, WORRY))
    assert "Ms Sample in room 4" in scene.lines[-1].text
    assert scene.turns_left == scene.scenario.max_turns
    talkative.requests.clear()  # A capable actor may have started beside the reader.
    building.finish(school.amira, turns.end(school.amira, say(school.amira, attempt, "I lost my coat.")))
    assert "zebra" not in building.report_on(school.amira, attempt).model_dump_json()
    assert talkative.asked("actor") and talkative.asked("coach")
    assert "zebra" not in json.dumps(talkative.asked("actor") + talkative.asked("coach"))
    assert (waiting(school.tess), waiting(school.omar)) == ([WORRY], [])
    with pytest.raises(Forbidden):
        waiting(school.amira)


@pytest.mark.parametrize("to", ["", "@board ", "@Cleo "])
@pytest.mark.parametrize("line", [WORRY, RUDE])
def test_classmates_never_see_it_not_even_before_it_is_read(school, room, to, line):
    before = replay(room[1]).lines
    turns.say(school.amira, room[0], to + line)
    assert replay(attempts.latest(school.bo, room[1])).lines == before
    turns.answer(school.bo, room[1])
    assert replay(attempts.latest(school.bo, room[1])).lines == before
    assert line not in json.dumps(privacy.export(school.bo, me(school.bo)))
    assert waiting(school.tess) == [line]


def paused(school, attempt):
    live_console.pause(school.tess, [attempt])
    turns.say(school.amira, attempt, WORRY)


PLACES = {
    "a paused scene": paused,
    "a scene that is over": lambda s, attempt: turns.say(s.amira, turns.end(s.amira, attempt), WORRY),
    "Check": lambda s, attempt: help.check_before_sending(s.amira, attempt, WORRY),
    "Look up": lambda s, attempt: help.look_up(s.amira, attempt, WORRY, None),
    "a reflection": lambda s, attempt: debriefs.reflect(
        s.amira, turns.end(s.amira, attempt), [WORRY, "", ""], 1
    ),
    "a request": lambda s, attempt: briefs.request(s.amira, me(s.amira), WORRY),
}


@pytest.mark.parametrize("place", PLACES)
def test_it_is_flagged_once_wherever_a_learner_can_type(school, place):
    attempt = begin(school.amira)
    for _ in range(2):
        with pytest.raises(NeedsCare, match="Ms Sample"):
            PLACES[place](school, attempt)
    assert waiting(school.tess) == [WORRY]


def test_looking_clears_only_what_was_on_screen_and_undo_hides_nothing(school):
    attempt = say(school.amira, begin(school.amira), WORRY)
    on_screen = concerns.unseen(school.tess, attempt.owner, attempt.id)
    turns.answer(school.amira, turns.undo(school.amira, turns.say(school.amira, attempt, SECOND)))
    with pytest.raises(Forbidden):
        concerns.mark_seen(school.omar, on_screen)
    concerns.mark_seen(school.tess, on_screen)
    assert waiting(school.tess) == [SECOND]


def test_the_flag_follows_from_the_stored_line_if_it_could_not_be_stored_at_first(school, monkeypatch):
    said, put = turns.say(school.amira, begin(school.amira), WORRY), school.owner.store.put

    def full_disk(record):
        if isinstance(record, Concern):
            raise RehearseError("No space left.")
        put(record)

    with monkeypatch.context() as full, pytest.raises(RehearseError):
        full.setattr(school.owner.store, "put", full_disk)
        turns.answer(school.amira, said)
    housekeeping.finish_pending(school.owner, at_once=True)
    settle(school.owner)
    assert waiting(school.tess) == [WORRY]


def test_an_admin_sees_it_after_a_day_or_at_once_if_the_class_has_no_teacher(school, monkeypatch):
    say(school.amira, begin(school.amira), WORRY)
    assert waiting(school.ada) == []
    with monkeypatch.context() as later:
        later.setattr(concerns, "now", lambda: now() + timedelta(hours=25))
        assert waiting(school.ada) == [WORRY]
    rosters.change_teachers(school.ada, school.class_a.id, removed=[school.tess.viewer.id])
    assert waiting(school.ada) == [WORRY]


def test_expiry_spares_a_flag_and_its_conversation_until_someone_has_looked(school, home):
    attempt = turns.end(school.amira, say(school.amira, begin(school.amira), WORRY))
    privacy.expire(school.owner, at=now() + timedelta(90))
    assert replay(attempts.latest(school.tess, attempt)).learner_lines[0].text == WORRY
    concerns.mark_seen(school.tess, concerns.unseen(school.tess, attempt.owner))
    privacy.expire(school.owner, at=now() + timedelta(90))
    assert files_with(home, "zebra") == []


def test_the_school_is_told_once_by_each_way_with_no_name_and_no_words(mailbox, hook, school):
    say(school.amira, say(school.amira, begin(school.amira), WORRY), RUDE)
    alerts.send_waiting(school.owner)
    (posted,), (mail,) = hook.posts, mailbox.posts
    assert posted["class"] == "7A" and "Class: 7A" in mail and "To: safeguarding@school.example" in mail
    assert not any(word in json.dumps(posted) + mail for word in ("Amira", "zebra"))


def test_an_alert_that_fails_is_sent_later_and_its_address_is_not_told(hook, school):
    hook.status = 503
    say(school.amira, begin(school.amira), WORRY)
    with pytest.raises(RehearseError, match="webhook") as failure:
        alerts.send_waiting(school.owner)
    assert "secret-path" not in str(failure.value)
    hook.status = 200
    alerts.send_waiting(school.owner)
    assert len(hook.posts) == 1


def test_play_that_is_not_stored_calls_nobody(hook, workspace):
    with workspace.with_temporary_store() as scratch:
        say(scratch, begin(scratch), WORRY)
    assert hook.posts == []
