"""Pages to print, as HTML files that need nothing else: sign-in slips, role cards and term reports."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo
from html import escape
from textwrap import shorten

import segno

from tutor_core.language.cefr import BANDS, level_of
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.language.words import counted
from tutor_core.learner.can_do import Earned
from tutor_core.learner.level import standings
from tutor_core.learner.profile import Profile, labels
from tutor_core.scenario.schema import Scenario
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import STATUSES
from tutor_core.use_cases.classes.marks import Term

_QUOTED = 4
_STYLE = """
body { font: 10pt/1.4 system-ui, sans-serif; margin: .5cm auto; max-width: 18cm }
section + section { break-before: page }
table { border-collapse: collapse; width: 100%; font-size: 8.5pt }
td, th { border-bottom: 1px solid #ccc; padding: 3px 6px; text-align: left }
td:first-child { white-space: nowrap }
.samples td { white-space: normal; vertical-align: top; width: 50% }
.slips { display: grid; grid-template-columns: 1fr 1fr }
.slip { padding: .6cm; border: 1px dashed #888; break-inside: avoid; overflow-wrap: anywhere }
.slip svg { float: right; margin: -.3cm -.4cm 0 0 }
h2, h3, ul { margin: .25cm 0 .1cm }
code { font-size: 12pt; letter-spacing: .05em; white-space: nowrap }"""


def slips(school_class: SchoolClass, codes: Mapping[str, str], address: str) -> str:
    """`codes` are by name."""
    body = "".join(
        f'<div class="slip">{segno.make_qr(f"{address}#slip={school_class.code}.{code}").svg_inline(scale=2.4)}'
        f"<b>{escape(name)}</b><br>{escape(school_class.name)}<br>{escape(address)}<br>"
        f"Class code <code>{school_class.code}</code><br>Your code <code>{code}</code></div>"
        for name, code in codes.items()
    )
    return _page("Sign-in codes", f'<div class="slips">{body}</div>')


def role_cards(scenario: Scenario) -> str:
    """A card for the learner's part and one for each character, to cut out for pair work."""
    words = [
        f"{term}: {scenario.glossary[term]}" if term in scenario.glossary else term
        for term in scenario.vocabulary
    ]
    prompts = scenario.long_turn.prompts if scenario.long_turn else ()
    cards = [
        _card(
            scenario,
            "You",
            scenario.learner_role,
            {"Your goals": scenario.objectives, "In your talk": prompts, "Useful words": words},
        )
    ]
    for one in scenario.cast:
        guides = [(text, scenario.challenge_guides.get(text)) for text in scenario.challenges]
        own = [
            guide.line if guide else text
            for text, guide in guides
            if scenario.character(guide.by if guide else None) == one
        ]
        lists = {
            "You want to": [*filter(None, [one.goal, *one.objectives])],
            "Start by saying": [scenario.opener] * (one == scenario.partner),
            "You know": one.facts,
            "Keep this to yourself": one.secrets,
            "Bring in a problem": own,
        }
        cards.append(_card(scenario, f"You are {one.name}", one.role, lists))
    return _page("Role cards", "".join(cards))


def reports(terms: Sequence[Term], heading: str, zone: tzinfo) -> str:
    """A sheet for each learner, fit to send home. `heading` goes under the name."""
    names = labels([one.profile.learner for one in terms])
    return _page(
        "Progress", "".join(_report(one, names[one.profile.learner.id], heading, zone) for one in terms)
    )


def _card(scenario: Scenario, who: str, role: str, lists: Mapping[str, Sequence[str]]) -> str:
    parts = "".join(f"<h3>{title}</h3>{_list(items)}" for title, items in lists.items() if items)
    return (
        f'<div class="slip"><h2>{escape(scenario.title)} ({scenario.level})</h2><p>{escape(scenario.setting)}</p>'
        f"<p><b>{escape(who)}:</b> {escape(role)}</p>{parts}</div>"
    )


def _report(term: Term, name: str, heading: str, zone: tzinfo) -> str:
    profile, homework, (statements, samples) = term
    tries = [result for result in profile.results if result.counts]
    level = "There is not enough practice yet to give a level."
    if profile.band:
        level = f"Level: about <b>{profile.band}</b>, on a scale from A1 to C1. It is an estimate, not an exam result."
    effort = (
        f"{counted(len(tries), 'conversation')} in English, with {counted(sum(one.words for one in tries), 'word')} "
        f"in all. Goals met: {sum(one.goals_met for one in tries)} of {sum(one.goals for one in tries)}."
    )
    errors, chances = (
        sum((Counter(getattr(one, field)) for one in tries), Counter[str]())
        for field in ("errors", "chances")
    )
    weak = [point.skill for point in profile.weak_points[:3]]
    strong = [
        f"{skill_name(skill)}: right {count - errors[skill]} times out of {count}."
        for skill, count in chances.most_common()
        if skill in {target for one in tries for target in one.targets} - {*weak}
        and count >= 5 * (errors[skill] or 1)
    ]
    rows = [
        _row("td", [f"{own.due.astimezone(zone):%d %b}", task.title, STATUSES[own.status]])
        for task, progress in homework
        for own in [progress[profile.learner.id]]
    ]
    cells = (
        f"<td><b>{one.at.astimezone(zone):%d %b}: {escape(one.title)}</b><br>"
        f"{escape(shorten(' '.join(one.lines), 420))}"
        for one in samples
    )
    sections = {
        "Then and now, in their own words": f'<table class="samples"><tr>{"".join(cells)}</table>'
        * (len(samples) > 1),
        "Going well": _list(strong[:3]),
        "To work on next": _list(
            [f"{skill_name(skill)}. {catalogue()[skill].explanation}" for skill in weak]
        ),
        "Homework": f"<table>{_row('th', ['Due', 'Conversation', 'Status'])}{''.join(rows)}</table>"
        * bool(rows),
    }
    sample = "<p>Sample data. This learner does not exist.</p>" * (profile.learner.kind == "sample")
    return (
        f"<section><h1>{escape(name)}</h1><p>English conversation: {escape(heading)}</p>"
        f"{sample}{_can_do(statements)}<p>{level}</p><p>{effort}</p>{_trend(profile) if profile.band else ''}"
        f"{''.join(f'<h2>{title}</h2>{body}' for title, body in sections.items() if body)}"
        '<h2>From the teacher</h2><div class="slip" style="height: 1.6cm"></div></section>'
    )


def _can_do(statements: Sequence[Earned]) -> str:
    """Only the newest have their line, so that the sheet stays short."""
    items = (
        f"<li>{escape(one.text)}" + f"<br><i>“{escape(one.excerpt)}”</i>" * bool(one.line and place < _QUOTED)
        for place, one in enumerate(statements)
    )
    return f"<h2>What they can do in English</h2><ul>{''.join(items)}</ul>" if statements else ""


def _list(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(item)}' for item in items)}</ul>" if items else ""


def _trend(profile: Profile) -> str:
    levels = [standing.level for standing in standings(profile.results)]
    points = [
        (60 + 600 * n // max(len(levels) - 1, 1), round(175 - 32 * level)) for n, level in enumerate(levels)
    ]
    bands = "".join(
        f'<text y="{y + 5}">{band}</text><path d="M30 {y}h650" stroke="#ddd"/>'
        for band in BANDS
        for y in [175 - 32 * level_of(band)]
    )
    line = f'<polyline fill="none" stroke="#0d9488" points="{" ".join(f"{x},{y}" for x, y in points)}"/>'
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="5" fill="#0d9488"/>' for x, y in points)
    return f'<svg viewBox="0 0 680 160" role="img" aria-label="Level over time">{bands}{line}{dots}</svg>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def _page(title: str, body: str) -> str:
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>{body}'
