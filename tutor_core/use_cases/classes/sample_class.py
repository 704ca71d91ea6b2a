"""Loads the sample class. It needs no model, and `privacy.erase_class` removes it."""

from datetime import timedelta

from tutor_core.assessment.report import Report
from tutor_core.learner.profile import Learner
from tutor_core.learner.remarks import Remark, key_of
from tutor_core.records import new_id, now
from tutor_core.school import sample
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import Assignment
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.workspace import Workspace

# Each scenario, with the days on which it was set and is due.
_SET = {"exam_last_trip": (21, 24.5), "lost_bag": (38, 45)}


def load(workspace: Workspace) -> SchoolClass:
    """Adds the sample class, unless the viewer has it already. Its six weeks end yesterday."""
    if loaded := [one for one in rosters.classes(workspace, archived_too=True) if one.sample]:
        return loaded[0]
    start, marked = now() - timedelta(sample.DAYS), iter(sample.REPORTS.read_text("utf-8").splitlines())
    made, store = rosters.create(workspace, "Sample class", sample=True), workspace.store
    titles, reports = {}, []
    for place, person in enumerate(sample.people()):
        one, details = new_id(), person.model_dump(exclude={"talks"})
        joined = start + timedelta(seconds=place)
        learners.list_in_class(workspace, made.id, [one])
        store.put(Learner(id=one, owner=one, kind="sample", class_id=made.id, created=joined, **details))
        for talk in person.talks:
            store.put(attempt := talk.attempt(one, start))
            moved = {"id": attempt.id, "owner": one, "at": attempt.events[-1].at}
            store.put(report := Report.model_validate_json(next(marked)).model_copy(update=moved))
            learners.update_from_report(workspace, report)
            titles[talk.scenario] = report.title
            reports.append(report)
    for scenario, (day, due) in _SET.items():
        at, until = start + timedelta(day), start + timedelta(due)
        store.put(Assignment(class_id=made.id, scenario=scenario, title=titles[scenario], at=at, due=until))
    store.put(_dispute(sorted(reports, key=lambda report: report.at, reverse=True)))
    return made


def _dispute(reports: list[Report]) -> Remark:
    return next(
        Remark(
            owner=report.owner,
            attempt=report.id,
            kind="dispute",
            subject=key_of(line, correction),
            was=correction.skill,
            text="I think my sentence is right.",
        )
        for report in reports
        for line in report.assessment.evidence.lines
        for correction in line.corrections
    )
