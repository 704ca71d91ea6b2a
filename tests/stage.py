"""Plays a scene through the engine alone, with nothing stored."""

from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.scenario.files import BUILT_IN
from tutor_core.scenario.schema import Scenario


def built_in(name):
    return Scenario.model_validate_json((BUILT_IN / f"{name}.json").read_bytes())


class Stage:
    def __init__(self, gateway, scenario, level=None):
        self.gateway, self.attempt, self.shown = (
            gateway,
            Attempt.open(scenario, "ana", learner_level=level),
            [],
        )

    def say(self, text):
        self.attempt = engine.with_line(self.attempt, text)
        self.attempt = engine.with_answer(
            self.attempt, engine.answer(self.gateway, self.attempt, lambda who, text: self.shown.append(text))
        )
        return self.scene.lines[-1]

    @property
    def scene(self):
        return replay(self.attempt)
