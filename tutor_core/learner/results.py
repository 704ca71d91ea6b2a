"""A report's figures without its words. Charts and profiles read these, and they outlast the transcript."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from statistics import mode
from typing import ClassVar

from tutor_core.assessment.evidence import own_goals
from tutor_core.assessment.level import Estimate, count_words
from tutor_core.assessment.report import Report
from tutor_core.assessment.targets import chances_by_line, errors_in
from tutor_core.records import Record

_A_REAL_TRY = 3


class Result(Record):
    """The figures from one attempt's report. It has the same id as the attempt."""

    collection: ClassVar[str] = "results"

    at: datetime
    scenario: str
    title: str
    targets: tuple[str, ...]
    estimate: Estimate | None
    words_needed: int
    scores: dict[str, int]
    goals_met: int
    goals: int
    lines: int
    words: int
    own_goals: int | None = None
    """Goals met in the learner's own English. Format 1 recorded neither this nor the next two."""
    own_words: int | None = None
    help_used: int | None = None
    by_ear: bool = False
    errors: dict[str, int]
    chances: dict[str, int]
    marker: str = ""
    """What found its errors. Format 1 did not record this."""
    spoken: bool = False
    """Whether most of its lines were spoken."""
    speech_rate: int | None = None
    pronunciation: float | None = None
    can_do: tuple[str, ...] = ()
    """The statements that it earned."""
    doubtful: bool = False
    expired: bool = False

    @property
    def group(self) -> str:
        return "all"

    @property
    def counts(self) -> bool:
        """Whether it was a real try, and not a scene opened and closed."""
        return self.goals_met > 0 or self.lines >= _A_REAL_TRY

    @property
    def score(self) -> int | None:
        """The mean of the five scores, if all were given."""
        return round(sum(self.scores.values()) / 5) if len(self.scores) == 5 else None


def by_marker(results: Sequence[Result]) -> list[list[Result]]:
    """The checked results, in groups that were marked alike. The group of the latest result comes first.

    A better corrector finds more errors, so counts from two groups must not be compared.
    """
    groups: dict[str, list[Result]] = {}
    for result in reversed(results):
        if result.lines and result.chances:
            groups.setdefault(result.marker, []).insert(0, result)
    return [*groups.values()]


def result_of(report: Report) -> Result:
    """Takes the figures from a report, leaving out the learner's words."""
    found, evidence = report.assessment, report.assessment.evidence
    return Result(
        **report.model_dump(
            include={"id", "owner", "at", "scenario", "title", "targets", "help_used", "by_ear", "expired"}
        ),
        estimate=found.estimate,
        words_needed=found.words_needed,
        scores={one.name: one.score for one in found.dimensions if one.score is not None},
        goals_met=sum(goal.met for goal in evidence.objectives),
        goals=len(evidence.objectives),
        own_goals=own_goals((goal.line for goal in evidence.objectives if goal.met), evidence.own),
        own_words=count_words(evidence.own),
        lines=sum(line.responds for line in evidence.lines),
        words=evidence.english_words,
        errors=sum(map(errors_in, evidence.lines), Counter()),
        chances=sum(chances_by_line(evidence), Counter()),
        marker=mode([line.marker for line in evidence.lines if line.marker] or [""]),
        spoken=2 * sum(line.spoken for line in evidence.lines) > len(evidence.lines),
        speech_rate=evidence.speech_rate,
        pronunciation=evidence.pronunciation,
        can_do=tuple(one.text for one in found.can_do),
        doubtful=found.doubtful,
    )
