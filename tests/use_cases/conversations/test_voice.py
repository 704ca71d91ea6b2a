"""A turn by voice, through the use cases."""

import json
import threading
import time
from functools import partial

import pytest

from tests.conftest import settle
from tests.loopback import Stream
from tests.samples import HAPPENED, SHOP
from tests.speech.sound import COAT, noise, quiet, recording
from tutor_core.errors import RehearseError
from tutor_core.evaluation.bench import spoken_turn
from tutor_core.language.words import words
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import replay
from tutor_core.school.accounts import Viewer
from tutor_core.speech.audio import wav_of
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.conversations import shared_scenes, turns, voice
from tutor_core.use_cases.permissions import Forbidden

pytestmark = pytest.mark.needs_models

CAST = [
    *SHOP["cast"],
    {"name": "Omar", "role": "The manager"},
    {"name": "Lena", "role": "Another customer", "objectives": ["Say which coat is yours"]},
]


@pytest.fixture
def learner(workspace):
    return learners.named(workspace, "Xiaoming", create=True)


@pytest.fixture
def attempt(workspace, learner, talkative):
    return turns.start(workspace, learner, "wet_coat")


def record(workspace, attempt, wav, confirm=False, **options):
    hearing = voice.hear_in_background(workspace, attempt, wav, confirm, **options)
    settle(workspace)
    return hearing, replay(attempts.latest(workspace, attempt)).learner_lines


def read(workspace, attempt, learner):
    voice.read_replies(workspace, attempt, learner, playback := voice.Playback())
    settle(workspace)
    return playback


def test_silence_makes_no_turn_and_a_real_thank_you_makes_one(workspace, attempt, home):
    for wav, advice in ((quiet(3), "did not hear"), (noise(3), "did not hear"), (quiet(121), "two minutes")):
        hearing, lines = record(workspace, attempt, wav_of(wav))
        assert advice in hearing.problem and lines == [] and hearing.heard is None
    hearing, (line,) = record(workspace, attempt, recording("Thank you."))
    assert (words(line.text), line.speech.words, hearing.problem) == (["thank", "you"], 2, None)
    assert not replay(attempts.latest(workspace, attempt)).unanswered
    kept = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert kept and not any(b"RIFF" in data or b"UklGR" in data for data in kept)


def test_low_confidence_makes_no_turn(audio, workspace, attempt):
    audio.script.append((200, {"text": "Mike oat is", "segments": [{"avg_logprob": -1.5}]}))
    hearing, lines = record(workspace, attempt, recording(COAT))
    assert "Try again" in hearing.problem and lines == [] and hearing.heard is None


def test_a_transcript_counts_only_once_it_is_confirmed(audio, workspace, attempt):
    hearing, lines = record(workspace, attempt, recording(COAT), confirm=True)
    assert (hearing.heard.text, lines) == (COAT, [])
    (line,) = replay(voice.send(workspace, attempt, hearing, "My coat is long and green.")).learner_lines
    assert (line.text, line.speech.words, line.speech.pronunciation.unclear) == (
        "My coat is long and green.",
        6,
        ["green"],
    )


def test_a_transcript_that_could_not_be_sent_is_kept(audio, workspace, attempt):
    hearing, lines = record(workspace, turns.end(workspace, attempt), recording(COAT))
    assert (hearing.problem, hearing.heard.text, lines) == ("This conversation is over.", COAT, [])


def test_the_first_sentence_is_ready_while_the_rest_is_being_written(audio, monkeypatch, endpoint, request):
    monkeypatch.setenv("REHEARSE_PRESET", "openai")  # At an unknown server, the first reply is held back.
    workspace, learner, attempt = map(request.getfixturevalue, ("workspace", "learner", "attempt"))
    rest = threading.Event()
    endpoint.script("actor", Stream(["*smiles* **Welcome!** What ", rest, "does your coat look like?"]))
    audio.script.append((200, {"text": HAPPENED}))
    playback = voice.Playback(lines={attempt.events[0].id})
    then = partial(voice.read_replies, workspace, attempt, learner, playback)
    voice.hear_in_background(workspace, attempt, recording(COAT), False, then=then).job.done.wait()
    while playback.busy and not playback.clips:
        time.sleep(0.01)
    assert audio.texts == ["Welcome!"] and replay(attempts.latest(workspace, attempt)).unanswered
    rest.set()
    settle(workspace)
    assert audio.texts == ["Welcome!", "What does your coat look like?"] and len(playback.clips) == 2
    latest = attempts.latest(workspace, attempt)
    assert voice.unread(latest, replay(latest), playback) == []


def test_an_endpoint_reads_no_name_and_no_number_of_the_learner(audio, workspace, attempt, learner):
    said = turns.say(workspace, attempt, "My number is 138 0013 8000.")
    reply = Line(
        speaker="Noor", text="Thanks, Xiaoming. Is it 138 0013 8000? Ours is 020 7946 0000. Xiaoming!"
    )
    workspace.store.put(said := said.then(reply))
    voice.read_again(workspace, said, learner, voice.Playback(), reply.id)
    settle(workspace)
    voice.read_text(workspace, learner, voice.Playback(), "I am *Xiaoming*, at me_2@example.com.", said.id)
    settle(workspace)
    assert audio.texts == ["Thanks.", "Is it?", "Ours is 020 7946 0000.", "I am, at."]


def test_a_private_line_is_heard_by_nobody_else(audio, workspace, learner, shop_file, talkative):
    shop_file.write_text(json.dumps(SHOP | {"cast": CAST}))
    guest, room = (
        learners.named(workspace, "Bea", create=True),
        shared_scenes.host(workspace, learner, "wet_coat"),
    )
    theirs = shared_scenes.join(workspace, guest, room.id, "Lena")
    _, (line,) = record(workspace, room, recording(COAT), to="Omar")
    assert (line.channel, line.audience[-1], line.text) == ("private", "Omar", COAT)
    room, theirs = attempts.latest(workspace, room), attempts.latest(workspace, theirs)
    reply = replay(room).lines[-1]
    for attempt, listener in ((theirs, guest), (room, learner)):
        audio.spoken.clear()
        read(workspace, attempt, listener)
        assert " ".join(audio.texts) == SHOP["opener"]
    with pytest.raises(RehearseError, match="not in this conversation"):
        voice.read_again(workspace, theirs, guest, voice.Playback(), reply.id)
    voice.read_again(workspace, room, learner, voice.Playback(), reply.id)
    settle(workspace)
    assert " ".join(audio.texts).endswith(reply.text)
    assert [audio.spoken[at]["voice"] for at in (0, -1)] == ["nova", "onyx"]


def test_nobody_speaks_or_listens_in_another_learners_place(workspace, attempt, learner):
    other = workspace.seen_by(Viewer(id="other", name="Other", role="learner"))
    for call in (
        partial(voice.hear_in_background, other, attempt, b"", False),
        partial(voice.read_replies, other, attempt, learner, voice.Playback()),
        partial(voice.read_again, other, attempt, learner, voice.Playback(), attempt.events[0].id),
        partial(voice.read_text, other, learner, voice.Playback(), "Hello", attempt.id),
    ):
        with pytest.raises(Forbidden):
            call()


def test_a_failed_voice_is_reported(audio, workspace, attempt, learner):
    audio.script.append((401, {}))
    playback = read(workspace, attempt, learner)
    assert playback.clips == [] and "needs an API key" in playback.problem


def test_the_delay_is_measured_for_each_step_and_leaves_nothing_behind(workspace, talkative):
    found = spoken_turn.measure(workspace, rounds=1)
    (timed,) = found.rounds
    assert min(timed.model_dump().values()) > 0
    assert found.first_sound_vs_bare == round(timed.first_sound / timed.bare, 2)
    assert workspace.store.find(Attempt) == []


def test_an_endpoint_reads_no_name_of_a_classmate(audio, workspace, learner, shop_file):
    shop_file.write_text(json.dumps(SHOP | {"cast": CAST}))
    guest, room = (
        learners.named(workspace, "Beatriz", create=True),
        shared_scenes.host(workspace, learner, "wet_coat"),
    )
    shared_scenes.join(workspace, guest, room.id, "Lena")
    voice.read_text(workspace, learner, voice.Playback(), "It is blue, Beatriz.", room.id)
    settle(workspace)
    assert audio.texts == ["It is blue."]
