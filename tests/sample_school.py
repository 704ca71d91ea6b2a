"""A small made-up school, and conversations in it that need no model."""

from contextlib import closing
from datetime import timedelta

from tutor_core.assessment.corrections import Checked, check_by_rules
from tutor_core.learner.remarks import key_of
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.school.accounts import VISITOR, Viewer
from tutor_core.school.roster import Entry
from tutor_core.school.sample import Talk
from tutor_core.settings import load_settings
from tutor_core.storage.opening import open_store
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import enrolment, rosters, sign_in
from tutor_core.use_cases.reports import building, line_checks

PASSWORD = "a long test password"
SLIP = "I has an appointment tomorrow morning, so I really need to find my own bag before the evening."
LINES = [
    "Yesterday I came here after work and I left my bag on the train, but I did not see it until I got home.",
    SLIP,
    "My bag is long and dark blue, with four big buttons and a small hole inside the left pocket.",
]


class School:
    """Tess teaches Amira and Bo, Omar teaches Chen, and Ada is the admin. Each attribute is a workspace."""

    def __init__(self, workspace):
        self.owner, self.visitor, self.codes = workspace, workspace.seen_by(VISITOR), {}
        self.ada, self.tess, self.omar = map(self._staff, ("Ada", "Tess", "Omar"))
        self.class_a, self.class_b = rosters.create(self.tess, "7A"), rosters.create(self.omar, "7B")
        self.amira, self.bo = (self.enrolled(name, self.class_a) for name in ("Amira", "Bo"))
        self.chen = self.enrolled("Chen", self.class_b)

    def enrolled(self, name, school_class):
        ((one, self.codes[name]),) = enrolment.enrol(self.owner, school_class.id, [Entry(name=name)]).items()
        return self.owner.seen_by(Viewer(id=one, name=name, role="learner"))

    def _staff(self, name):
        account = sign_in.add_account(self.owner, name, "admin" if name == "Ada" else "teacher", PASSWORD)
        return self.owner.seen_by(Viewer(id=account.id, name=name, role=account.role))


def me(seen):
    return learners.first(seen) if seen.viewer.role == "owner" else learners.get(seen, seen.viewer.id)


def profile(seen):
    return learners.profile(seen, me(seen))


def talked(seen, lines=LINES, days_ago=0, scenario="lost_bag"):
    """A stored attempt that has ended."""
    talk = Talk(scenario=scenario, day=0, lines=[text for line in lines for text in (line, "I see.")])
    seen.store.put(attempt := talk.attempt(me(seen).id, now() - timedelta(days_ago, minutes=2 * len(lines))))
    return attempt


def by_rules(text):
    return Checked(corrections=check_by_rules(text), marker="coach")


def reported(seen, lines=LINES, days_ago=0, scenario="lost_bag", check=by_rules):
    """Its report. By default, as if the coach had found only what the rules find."""
    attempt = talked(seen, lines, days_ago, scenario)
    for line in replay(attempt).learner_lines:
        checked = check(line.text)
        seen.store.put(
            line_checks.LineCheck(id=line.id, owner=attempt.owner, attempt=attempt.id, checked=checked)
        )
    return building.report_on(seen, attempt)


def first_correction(report):
    return next(key_of(line, one) for line in report.assessment.evidence.lines for one in line.corrections)


def files_with(home, *texts):
    """The files, and the rows of the database if there is one, that hold any of the texts."""
    places = {str(path.relative_to(home)): path.read_bytes() for path in home.rglob("*") if path.is_file()}
    if (settings := load_settings()).database_url:
        with closing(open_store(settings)) as store:
            places |= {f"{one.place}/{number}": one.body for number, one in enumerate(store.dump())}
    return [
        place
        for place, body in places.items()
        if any(text.lower().encode() in body.lower() for text in texts)
    ]
