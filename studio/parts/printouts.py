"""Pages to print, as HTML files that need nothing else: sign-in slips and progress sheets."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo
from html import escape

from tutor_core.assessment.rubric import NAMES
from tutor_core.language.cefr import BANDS, level_of
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import Profile, labels
from tutor_core.school.classes import SchoolClass

_STYLE = """
body { font: 10pt/1.4 system-ui, sans-serif; margin: .5cm auto; max-width: 18cm }
section + section { break-before: page }
table { border-collapse: collapse; width: 100%; font-size: 8.5pt }
td, th { border-bottom: 1px solid #ccc; padding: 3px 6px; text-align: left }
td:first-child { white-space: nowrap }
.slips { display: grid; grid-template-columns: 1fr 1fr }
.slip { padding: .6cm; border: 1px dashed #888; break-inside: avoid; overflow-wrap: anywhere }
code { font-size: 15pt; letter-spacing: .1em }"""
_SHOWN = 12  # So that a sheet fits one page.


def slips(school_class: SchoolClass, codes: Mapping[str, str], address: str) -> str:
    """`codes` are by name."""
    body = "".join(
        f'<div class="slip"><b>{escape(name)}</b><br>{escape(school_class.name)}<br>{escape(address)}<br>'
        f"Class code <code>{school_class.code}</code><br>Your code <code>{code}</code></div>"
        for name, code in codes.items()
    )
    return _page("Sign-in codes", f'<div class="slips">{body}</div>')


def sheets(profiles: Sequence[Profile], zone: tzinfo) -> str:
    names = labels([profile.learner for profile in profiles])
    return _page("Progress", "".join(_sheet(one, names[one.learner.id], zone) for one in profiles))


def _sheet(profile: Profile, name: str, zone: tzinfo) -> str:
    level = (
        f"about {profile.band}. This is an estimate, not an exam result" if profile.band else "not rated yet"
    )
    weak = "".join(
        f"<li><b>{skill.name}</b> (wrong {point.errors} of {point.chances} times). {escape(skill.explanation)}"
        for point in profile.weak_points[:4]
        for skill in [catalogue()[point.skill]]
    )
    rows = "".join(
        _row(
            "td",
            [
                f"{result.at.astimezone(zone):%Y-%m-%d}",
                result.title,
                result.estimate.band if result.estimate else "–",
                *(str(result.scores.get(name, "–")) for name in NAMES),
            ],
        )
        for result in profile.results[-_SHOWN:]
    )
    header = _row("th", ["Date", "Scenario", "Level", *map(str.capitalize, NAMES)])
    sample = "<p>Sample data. This learner does not exist.</p>" * (profile.learner.kind == "sample")
    return (
        f"<section><h1>{escape(name)}</h1>{sample}<p>Level: {level}.</p>{_trend(profile)}"
        f"<h2>What to work on</h2><ul>{weak or '<li>Nothing so far.'}</ul>"
        f"<h2>Latest conversations</h2><table>{header}{rows}</table></section>"
    )


def _trend(profile: Profile) -> str:
    levels = [result.estimate.level for result in profile.results[-_SHOWN:] if result.estimate]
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
    return f'<svg viewBox="0 0 680 160" role="img" aria-label="Level in each conversation">{bands}{line}{dots}</svg>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def _page(title: str, body: str) -> str:
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>{body}'
