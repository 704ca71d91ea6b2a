"""The state of a scene, as a pure function of an attempt's events."""

from collections import defaultdict

from tutor_core.language.cefr import level_of
from tutor_core.language.transcript import Turn
from tutor_core.practice.events import Aim, Attempt, Beat, Ended, Help, Line, ObjectiveMet, Undone
from tutor_core.records import Frozen
from tutor_core.scenario.schema import Branch, Scenario

_STRUGGLES = ("simplify", "offer_phrase", "choice")


class Scene(Frozen):
    scenario: Scenario
    lines: tuple[Line, ...]
    """Each reply follows the line that it answers. Undone lines are left out."""
    met: dict[str, Line]
    """Each objective met, with the learner's line: these are the choices they have made."""
    help: dict[str | None, tuple[Help, ...]]
    """The help taken before each learner line, by its id. Under None, what was taken since the last."""
    ended: Ended | None
    starts_advanced: bool
    revisit: tuple[str, ...] = ()

    @property
    def learner_lines(self) -> list[Line]:
        return [line for line in self.lines if line.by_learner]

    @property
    def partner_lines(self) -> list[Line]:
        return [line for line in self.lines if not line.by_learner]

    @property
    def unanswered(self) -> list[Line]:
        answered = {line.reply_to for line in self.lines}
        return [line for line in self.learner_lines if line.id not in answered]

    @property
    def turns_left(self) -> int:
        return self.scenario.max_turns - len(self.learner_lines)

    @property
    def open_objectives(self) -> list[str]:
        return [objective for objective in self.scenario.objectives if objective not in self.met]

    @property
    def beats(self) -> list[Beat]:
        return [line.beat for line in self.lines if line.beat]

    @property
    def branch(self) -> Branch:
        """Two signs of struggle in the last four turns move an advanced learner to the basic branch."""
        signs = sum(beat.response in _STRUGGLES for beat in self.beats[-4:])
        signs += sum(line.id in self.help for line in self.learner_lines[-4:])
        return "advanced" if self.starts_advanced and signs < 2 else "basic"

    def aimed_at(self, aim: Aim) -> list[str | None]:
        return [beat.subject for beat in self.beats if beat.aim == aim]

    def before(self, line: Line) -> list[Line]:
        return list(self.lines[: self.lines.index(line)])

    def prompt_for(self, line: Line) -> str:
        """What the partner had last said when this line came."""
        return next(earlier.text for earlier in reversed(self.before(line)) if not earlier.by_learner)

    def turns(self) -> list[Turn]:
        """One for each of `lines`."""
        turns, hints = [], tuple[str, ...]()
        for line in self.lines:
            hints += tuple(text for help in self.help.get(line.id, ()) for text in help.offered)
            beat = line.beat
            invites = beat and ((beat.subject,) if beat.aim == "objective" and beat.subject else ())
            turns.append(
                Turn(speaker=line.speaker, text=line.text, spoken=line.spoken, hints=hints, invites=invites)
            )
        return turns


def replay(attempt: Attempt) -> Scene:
    undone = {event.line for event in attempt.events if isinstance(event, Undone)}
    said: dict[str, Line] = {}
    replies: dict[str, list[Line]] = defaultdict(list)
    met: dict[str, Line] = {}
    help: dict[str | None, tuple[Help, ...]] = {}
    ended = None
    for event in attempt.events:
        match event:
            case Line(reply_to=str(line)):
                replies[line].append(event)
            case Line() if event.id not in undone:
                said[event.id] = event
                if event.by_learner and None in help:
                    help[event.id] = help.pop(None)
            case ObjectiveMet() if event.line in said:
                met.setdefault(event.objective, said[event.line])
            case Help():
                help[None] = (*help.get(None, ()), event)
            case Ended():
                ended = ended or event
    scenario = attempt.scenario
    # With no known level, a learner is taken to be at the level of the scenario they chose.
    ahead = level_of(attempt.learner_level or scenario.level) - level_of(scenario.level)
    return Scene(
        scenario=scenario,
        lines=tuple(line for first in said.values() for line in (first, *replies[first.id])),
        met=met,
        help=help,
        ended=ended,
        revisit=attempt.revisit,
        starts_advanced=ahead > 0 or (ahead == 0 and level_of(scenario.level) >= level_of("B2")),
    )
