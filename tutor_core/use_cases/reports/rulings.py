"""Disputes about a report, teachers' rulings on it, and the queue of attempts that need a teacher."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tutor_core.assessment.report import Report
from tutor_core.assessment.scoring import NAMES, Name
from tutor_core.errors import RehearseError, explained
from tutor_core.language.cefr import BANDS, Band
from tutor_core.language.skills import catalogue
from tutor_core.language.transcript import refuse_long
from tutor_core.language.words import PLAIN_APOSTROPHE
from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.remarks import (
    Kind,
    Need,
    Remark,
    key_of,
    needs,
    objective_key,
    ruled,
    verdicts,
    with_additions,
)
from tutor_core.translation import N_
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.permissions import is_self, require, teaches
from tutor_core.use_cases.workspace import Workspace


class Waiting(NamedTuple):
    learner: Learner
    attempt: str
    title: str
    at: datetime
    needs: list[Need]


class Agreement(NamedTuple):
    same: int
    one_apart: int
    further: int


def queue(workspace: Workspace, profiles: Sequence[Profile]) -> list[Waiting]:
    """Lists the attempts that need a teacher: those with a concern first, then the oldest."""
    waiting = []
    for profile in profiles:
        learner, results = profile.learner, {result.id: result for result in profile.results}
        require(teaches(workspace, learner.id))
        remarks = learners.remarks(workspace, learner.id)
        flags = {one.attempt: one.at for one in concerns.unseen(workspace, learner.id) if one.attempt}
        began = {remark.attempt: remark.at for remark in reversed(remarks)} | flags
        for one in {*began, *(one for one in results if results[one].doubtful)}:
            own, result = [remark for remark in remarks if remark.attempt == one], results.get(one)
            if not (result and result.expired) and (
                why := needs(own, bool(result and result.doubtful), one in flags)
            ):
                title, at = (result.title, result.at) if result else ("Not finished", began[one])
                waiting.append(Waiting(learner, one, title, at, why))
    return sorted(waiting, key=lambda item: ("worry" not in item.needs, item.at))


def dispute(workspace: Workspace, report: Report, correction: str, why: str = "") -> None:
    """Asks the teacher to look at a correction. For a learner with no class, it is struck at once."""
    require(is_self(workspace, report.owner))
    with concerns.screened(workspace, report.owner, why, "report", report.id):
        earlier = verdicts(learners.remarks(workspace, report.owner, report.id)).get(correction)
        if earlier and earlier.kind != "add":
            raise RehearseError(N_("You have already asked about this correction."))
        kind: Kind = "dispute" if learners.get(workspace, report.owner).class_id else "strike"
        _add(
            workspace,
            report,
            kind=kind,
            subject=correction,
            was=_skill(workspace, report, correction),
            text=why,
        )


def rule_on(workspace: Workspace, report: Report, correction: str, strike: bool) -> None:
    was = _skill(workspace, report, correction)
    _rule(workspace, report, kind="strike" if strike else "uphold", subject=correction, was=was)


def add_correction(workspace: Workspace, report: Report, turn: int, wrong: str, fix: str, skill: str) -> None:
    """Marks an error that was missed. `wrong` is the words of the line that `fix` replaces."""
    require(teaches(workspace, report.owner))
    wrong, fix = wrong.strip(), fix.strip()
    if not (wrong and fix and skill in catalogue()) or wrong == fix:
        raise RehearseError(
            "Give the wrong words, the right ones and a skill. For a missing word, include its neighbour."
        )
    refuse_long(fix)
    text = "".join(
        line.text for line in _original(workspace, report).assessment.evidence.lines if line.turn == turn
    )
    sought = rf"(?<!\w){re.escape(wrong.translate(PLAIN_APOSTROPHE))}(?!\w)"
    found = [*re.finditer(sought, text.translate(PLAIN_APOSTROPHE), re.IGNORECASE)]
    if len(found) != 1:
        raise RehearseError(
            f"“{wrong}” is {'there twice. Include the next word' if found else 'not in that line'}."
        )
    _rule(
        workspace,
        report,
        kind="add",
        subject=f"{turn}:{found[0].start()}:{found[0].end()}",
        value=fix,
        was=skill,
    )


def agreement(workspace: Workspace, profiles: Sequence[Profile]) -> Agreement:
    """How often Rehearse agreed with the teachers, on the conversations to which they gave a level."""
    given = {
        (remark.owner, remark.attempt): abs(BANDS.index(remark.value) - BANDS.index(remark.was))
        for profile in profiles
        for remark in learners.remarks(workspace, profile.learner.id)
        if remark.kind == "level" and remark.was
    }
    gaps = [*given.values()]
    return Agreement(gaps.count(0), gaps.count(1), sum(gap > 1 for gap in gaps))


def override_level(workspace: Workspace, report: Report, band: Band) -> None:
    if band not in BANDS:
        raise RehearseError(f"A level is one of {', '.join(BANDS)}.")
    estimate = _original(workspace, report).assessment.estimate
    _rule(workspace, report, kind="level", value=band, was=estimate.band if estimate else "")


def override_score(workspace: Workspace, report: Report, dimension: Name, score: int) -> None:
    """Replaces one of the report's scores with the teacher's own."""
    if dimension not in NAMES or not 0 <= score <= 100:
        raise RehearseError(f"A score is from 0 to 100, for one of {', '.join(NAMES)}.")
    was = {one.name: one.score for one in _original(workspace, report).assessment.dimensions}[dimension]
    _rule(
        workspace,
        report,
        kind="score",
        subject=dimension,
        value=str(score),
        was="" if was is None else str(was),
    )


def comment(workspace: Workspace, report: Report, text: str) -> None:
    if not text.strip():
        raise RehearseError("Write the comment first.")
    _rule(workspace, report, kind="comment", text=text.strip())


def accept_doubtful_level(workspace: Workspace, learner_id: str, attempt_id: str) -> None:
    """Takes an attempt with a doubtful level off the queue."""
    require(teaches(workspace, learner_id))
    workspace.store.put(Remark(owner=learner_id, attempt=attempt_id, kind="seen", by=workspace.viewer.name))


def dispute_objective(workspace: Workspace, report: Report, place: int, why: str = "") -> None:
    """Disputes an objective's tick, or the lack of one. With no teacher to ask, it changes at once."""
    require(is_self(workspace, report.owner))
    with concerns.screened(workspace, report.owner, why, "report", report.id):
        key, remarks = objective_key(place), learners.remarks(workspace, report.owner, report.id)
        met = _is_met(ruled(_original(workspace, report), remarks), place)
        if not learners.get(workspace, report.owner).class_id:
            _add(workspace, report, kind="untick" if met else "tick", subject=key, text=why)
        elif key in verdicts(remarks):
            raise RehearseError(N_("You have already asked about this goal."))
        else:
            _add(workspace, report, kind="dispute", subject=key, text=why)


def set_objective(workspace: Workspace, report: Report, place: int, met: bool) -> None:
    """A teacher ticks or unticks an objective. The task score and the assignment's status follow."""
    require(teaches(workspace, report.owner))
    was = "met" if _is_met(_original(workspace, report), place) else "not met"
    _rule(workspace, report, kind="tick" if met else "untick", subject=objective_key(place), was=was)


def _rule(workspace: Workspace, report: Report, **fields: str) -> None:
    require(teaches(workspace, report.owner))
    _add(workspace, report, by=workspace.viewer.name, **fields)


def _add(workspace: Workspace, report: Report, **fields: str) -> None:
    original = _original(workspace, report)
    with explained():
        workspace.store.put(Remark.model_validate({"owner": report.owner, "attempt": report.id, **fields}))
    learners.update_from_report(workspace, original)


def _original(workspace: Workspace, report: Report) -> Report:
    learners.get(workspace, report.owner)
    stored = workspace.store.get(Report, report.owner, report.id)
    if stored.expired:
        raise RehearseError(N_("This conversation's text has expired, so its report is closed."))
    return stored


def _skill(workspace: Workspace, report: Report, key: str) -> str:
    marked = with_additions(
        _original(workspace, report), learners.remarks(workspace, report.owner, report.id)
    )
    for line in marked.assessment.evidence.lines:
        for correction in line.corrections:
            if key_of(line, correction) == key:
                return correction.skill
    raise RehearseError("That correction is not in this report. Reload the page.")


def _is_met(report: Report, place: int) -> bool:
    objectives = report.assessment.evidence.objectives
    if not 0 <= place < len(objectives):
        raise RehearseError("That goal is not in this report. Reload the page.")
    return objectives[place].met
