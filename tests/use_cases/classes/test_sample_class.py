from datetime import UTC, timedelta

import pytest

from studio.parts import printouts
from tests.sample_school import files_with
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.records import now
from tutor_core.school import sample
from tutor_core.school.classes import groups
from tutor_core.school.roster import Entry
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import enrolment, marks, privacy, rosters, sample_class
from tutor_core.use_cases.reports import rulings
from tutor_core.use_cases.workspace import Workspace


def test_each_talk_has_a_fully_checked_report_on_its_own_lines():
    """If this fails, run `python -m tutor_core.evaluation.mark_sample`."""
    reports = [Report.model_validate_json(line) for line in sample.REPORTS.read_text("utf-8").splitlines()]
    talks = [*(talk for person in sample.people() for talk in person.talks), sample.tour()]
    assert [(one.scenario, [line.text for line in one.assessment.evidence.lines]) for one in reports] == [
        (talk.scenario, [*talk.lines[::2]]) for talk in talks
    ]
    assert not any(report.assessment.evidence.unchecked for report in reports)


def test_it_loads_once_with_no_model_shows_every_feature_and_goes_without_a_trace(school_mode, home):
    with Workspace(load_settings()) as workspace:
        made = sample_class.load(workspace)
        assert sample_class.load(workspace).id == made.id
        profiles = rosters.profiles(workspace, made.id)
        assert [one.learner.name.split()[0] for one in profiles] == ["Sample"] * 8
        times = sorted(result.at for one in profiles for result in one.results)
        assert (
            now() - timedelta(43)
            < times[0]
            < now() - timedelta(38)
            < now() - timedelta(5)
            < times[-1]
            < now()
        )
        assert len({one.band for one in profiles}) >= 3 and groups(profiles)
        assert [item.needs for item in rulings.queue(workspace, profiles)] == [["dispute"]]
        book = marks.gradebook(workspace, made.id)
        assert {one.status for task in book.homework for one in task.progress.values()} >= {
            "done",
            "late",
            "missing",
            "to_do",
        }
        assert printouts.reports(marks.terms(workspace, book), "", UTC).count("Sample data") == 8
        with pytest.raises(RehearseError, match="no real learners"):
            enrolment.enrol(workspace, made.id, [Entry(name="Amira")])

        assert (privacy.expire(workspace), privacy.expire(workspace, days=30)) == (0, 0)
        assert 0 < privacy.expire(workspace, days=30, sample=True) < len(times)
        privacy.erase_class(workspace, made.id)
        assert learners.everyone(workspace) == []
    assert files_with(home, "sample", made.id, *(one.learner.id for one in profiles)) == []
