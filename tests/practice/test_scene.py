from hypothesis import given, settings
from hypothesis import strategies as st

from tests.samples import shop
from tutor_core.errors import RehearseError
from tutor_core.practice import engine
from tutor_core.practice.events import Answered, Attempt, Help, Line, ObjectiveMet, Undone
from tutor_core.practice.scene import replay


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["say", "say", "answer", "answer twice", "undo", "help"]), max_size=30),
    st.text(min_size=1),
)
def test_any_order_of_events_keeps_each_reply_with_its_line(steps, text):
    attempt = Attempt.open(shop(), "ana")
    for step in steps:
        scene = replay(attempt)
        if step == "say":
            try:
                attempt = engine.with_line(attempt, text)
            except RehearseError:
                continue
        elif step.startswith("answer") and scene.unanswered:
            line = scene.unanswered[0].id
            for _ in step.split():
                events = [
                    ObjectiveMet(objective="Say what happened", line=line),
                    Line(speaker="Noor", text="Hm.", reply_to=line),
                    Answered(line=line),
                ]
                attempt = engine.with_answer(attempt, events)
        elif step == "undo" and scene.learner_lines:
            attempt = attempt.then(Undone(line=scene.learner_lines[-1].id))
        elif step == "help":
            attempt = attempt.then(Help(tool="idea", text="Try."))

    scene = replay(attempt)
    assert scene == replay(Attempt.model_validate_json(attempt.model_dump_json()))
    assert 0 <= scene.turns_left <= 10
    assert all(line in scene.lines for line in scene.met.values())
    for before, line in zip(scene.lines, scene.lines[1:], strict=False):
        assert line.by_learner or line.reply_to == before.id
