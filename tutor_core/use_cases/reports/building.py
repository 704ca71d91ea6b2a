"""Builds an attempt's report. Lines are checked during the attempt, so little is left to do when it ends."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tutor_core.assessment.corrections import Checked
from tutor_core.assessment.evidence import Evidence, ObjectiveResult, Talk, brief_of, mark
from tutor_core.assessment.examiner import Anchor, Examination, examine
from tutor_core.assessment.level import MIN_WORDS, count_words, own_english, without_pasted, without_repeats
from tutor_core.assessment.report import Assessment, Report, assess
from tutor_core.assessment.rubric import scale_for
from tutor_core.assessment.scene_skills import scene_skills
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.language.cefr import Band
from tutor_core.learner.profile import Learner
from tutor_core.learner.results import Result
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, replay
from tutor_core.use_cases import attempts, learners, readings
from tutor_core.use_cases.permissions import may_read, require, teaches
from tutor_core.use_cases.reports.line_checks import check_lines, coach_notes
from tutor_core.use_cases.workspace import Workspace


def words_toward_level(attempt: Attempt, scene: Scene) -> tuple[int, int]:
    """The learner's own words so far, and how many a level needs."""
    own = own_english(scene.turns(), brief_of(scene.scenario))
    return attempt.carried_words + count_words(own), MIN_WORDS


def unrated_lines(workspace: Workspace, results: Sequence[Result]) -> list[str]:
    """The learner's own English since their last rated attempt. `results` is oldest first."""
    unrated = [*takewhile(lambda result: not (result.estimate or result.expired), reversed(results))]
    reports = [
        report for one in reversed(unrated) for report in learners.reports(workspace, one.owner, [one.id])
    ]
    return without_repeats([line for report in reports for line in report.assessment.evidence.own])


def saved_report(workspace: Workspace, learner: Learner, attempt_id: str) -> Report | None:
    """The saved report, or None. It is kept after the transcript expires."""
    require(may_read(workspace, learner.id))
    return next(iter(workspace.store.find(Report, learner.id, attempt_id)), None)


def report_on(workspace: Workspace, attempt: Attempt) -> Report:
    """The report without rulings, written now if need be. Lines not yet checked are marked as such."""
    require(may_read(workspace, attempt.learner))
    written = workspace.store.find(Report, attempt.learner, attempt.id)
    return written[0] if written else _write(workspace, attempt)


def is_complete(workspace: Workspace, report: Report) -> bool:
    return report.expired or not (report.assessment.evidence.unchecked or _wants_examiner(workspace, report))


def finish(workspace: Workspace, attempt: Attempt) -> None:
    """Checks what is unchecked and, once the attempt has ended, brings its report up to date."""
    with workspace.store.exclusive(
        f"check-{attempt.id}"
    ):  # Another server may have the job, or be erasing it.
        _finish(workspace, attempt)


def _finish(workspace: Workspace, attempt: Attempt) -> None:
    attempt = attempts.latest(workspace, attempt)
    scene, gateway = replay(attempt).own_part(), attempts.gateway(workspace, attempt, own=True)
    try:
        check_lines(workspace, attempt)
    finally:
        report = _write(workspace, attempt) if scene.ended else None
    if report and _wants_examiner(workspace, report):
        assessment, anchors = report.assessment, workspace.store.find(Anchor)
        vouched = [learner for anchor in anchors for learner in workspace.store.find(Learner, anchor.owner)]
        gateway = gateway.about(attempt.learner, attempt.id, learners.hidden_names(vouched))
        if anchors:  # The system prompt holds other learners' words, which their erasure would not find here.
            keep = gateway.record
            gateway = replace(gateway, record=lambda t: keep(t.model_copy(update={"prompt": t.prompt[1:]})))
        _write(workspace, attempt, examine(gateway, assessment.evidence, bool(assessment.estimate), anchors))


def finish_in_background(workspace: Workspace, attempt: Attempt, retry: bool = False) -> Job:
    """Runs `finish` as a job. A job that failed is started again only with `retry`."""
    require(may_read(workspace, attempt.learner))
    start = workspace.jobs.start if retry else workspace.jobs.ensure
    return start(
        f"check/{attempt.learner}/{attempt.id}", lambda job: finish(workspace.in_background(), attempt)
    )


def finish_for_everyone(workspace: Workspace, attempt: Attempt) -> None:
    """Starts `finish` for every player, since a scene can be ended while one of them is away."""
    require(may_read(workspace, attempt.learner))
    for seat in attempt.players:
        finish_in_background(workspace.in_background(), attempt.seen_from(seat), retry=True)


def add_anchor(workspace: Workspace, report: Report, band: Band) -> None:
    """Keeps the learner's lines in this report as an example of the band, for the examiner."""
    require(teaches(workspace, report.owner))
    if not report.assessment.estimate:
        raise RehearseError("Only an attempt with a level can be an example.")
    workspace.store.put(
        Anchor(id=report.id, owner=report.owner, band=band, lines=report.assessment.evidence.own)
    )


def has_work_left(workspace: Workspace, attempt: Attempt) -> bool:
    """Whether this learner's part of the attempt still needs a check, a report or a second opinion."""
    scene, has_coach = replay(attempt), workspace.routes["coach"].model is not None
    if not scene.ended:
        checked = coach_notes(workspace, attempt)
        return has_coach and any(line.id not in checked for line in scene.learner_lines)
    reports = workspace.store.find(Report, attempt.learner, attempt.id)
    return not reports or (has_coach and not is_complete(workspace, reports[0]))


def has_examiner(workspace: Workspace) -> bool:
    return workspace.gateway.is_capable("assessor")


def _wants_examiner(workspace: Workspace, report: Report) -> bool:
    found = report.assessment
    return has_examiner(workspace) and found.examination is None and found.words_needed < MIN_WORDS / 2


def _write(workspace: Workspace, attempt: Attempt, examination: Examination | None = None) -> Report:
    scene = replay(readings.read_new_lines(workspace, attempt)).own_part()
    scenario = scene.scenario
    if not scene.ended:
        raise RehearseError("This conversation has not ended yet.")
    # The page and the background job both write the report. The lock makes the last use the newest checks.
    with workspace.store.exclusive(f"report-{attempt.learner}"):
        before = [report.assessment for report in workspace.store.find(Report, attempt.learner, attempt.id)]
        met, notes = _objectives_met(scene, before), coach_notes(workspace, attempt)
        if before and before[0].evidence.unchecked == sum(
            line.id not in notes for line in scene.learner_lines
        ):
            assessment = before[0]  # Nothing new has been checked, so it stays as it was marked.
        else:
            earlier = [
                one for one in workspace.store.find(Result, attempt.learner) if one.at < scene.ended.at
            ]
            carried = unrated_lines(workspace, sorted(earlier, key=lambda result: result.at))
            assessment = assess(_evidence(attempt, scene, notes, met), carried)
            assessment = assessment.model_copy(update={"scene_skills": scene_skills(scene)})
        examination = examination or (before[0].examination if before else None)
        report = Report(
            id=attempt.id,
            owner=attempt.learner,
            at=scene.ended.at,
            scenario=scenario.id,
            title=scenario.title,
            targets=scenario.targets,
            help_used=scene.help_used,
            by_ear=attempt.by_ear,
            assessment=assessment.model_copy(update={"examination": examination}),
        )
        workspace.store.put(report)
    if not before and scene.learner_lines:
        attempts.count(workspace, attempt, finished=1, completed=met.keys() >= {*scenario.objectives})
    learners.update_from_report(workspace, report)
    return report


def _evidence(attempt: Attempt, scene: Scene, notes: dict[str, Checked], met: dict[str, str]) -> Evidence:
    scenario, turns = scene.scenario, scene.turns()
    level = attempt.learner_level or scenario.level
    index = {line.id: place for place, line in enumerate(scene.lines)}
    strays = [
        index[line.id]
        for line in scene.learner_lines
        if scene.reading(line).rude or scene.reading(line).kind in ("off_topic", "order")
    ]
    return Evidence(
        level=level,
        scale=scale_for(level, bool(scenario.long_turn)),
        targets=(*scenario.targets, *scenario.own_targets),
        vocabulary=scenario.vocabulary,
        lines=mark(turns, {index[line]: note for line, note in notes.items() if line in index}, strays),
        own=tuple(without_pasted(own_english(turns, brief_of(scenario)))),
        objectives=tuple(
            ObjectiveResult(text=text, met=text in met, line=met.get(text)) for text in scenario.objectives
        ),
        statements={text: scenario.goals_for(text) for text in scenario.can_do},
        talk=scenario.long_turn
        and Talk(
            prompts=tuple(
                ObjectiveResult(text=one, met=one in met, line=None) for one in scenario.long_turn.prompts
            ),
            seconds=scenario.long_turn.speak_seconds,
            turn=index[scene.talk.id] if scene.talk else None,
        ),
    )


def _objectives_met(scene: Scene, earlier_reports: Sequence[Assessment]) -> dict[str, str]:
    """Each objective met, with its line. Unanswered lines count, and an earlier report's ticks are kept."""
    read = {
        goal: line.text for line in reversed(scene.learner_lines) for goal in scene.reading(line).objectives
    }
    kept = {
        goal.text: goal.line or "" for one in earlier_reports for goal in one.evidence.objectives if goal.met
    }
    return read | {objective: line.text for objective, line in scene.met.items()} | kept
