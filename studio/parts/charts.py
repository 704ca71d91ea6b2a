"""The Plotly charts. A point that stands for an attempt carries its id."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from html import escape
from textwrap import wrap
from typing import Any

import pandas  # noqa: F401  Plotly fails if it meets pandas half imported by another session.
import plotly.graph_objects as go
from babel.dates import format_skeleton

from studio.parts import language, session
from studio.parts.language import _
from tutor_core.assessment.scoring import NAMES, Dimension
from tutor_core.language.cefr import BANDS, level_of
from tutor_core.language.skills import catalogue
from tutor_core.learner.level import standings
from tutor_core.learner.profile import Profile
from tutor_core.learner.results import Result
from tutor_core.translation import N_
from tutor_core.translation.catalogues import ENGLISH

TEAL, ORANGE = "#0d9488", "#e08a00"
CONFIG = {"displayModeBar": False}
# Okabe and Ito's colours, each with a shape of its own.
_SERIES = {
    "#0072b2": "circle",
    "#e69f00": "square",
    "#009e73": "diamond",
    "#cc79a7": "x",
    "#d55e00": "cross",
    "#56b4e9": "star",
}
SCORES = {
    "grammar": N_("Grammar"),
    "vocabulary": N_("Vocabulary"),
    "fluency": N_("Fluency"),
    "interaction": N_("Interaction"),
    "linking": N_("Linking"),
    "task": N_("Task"),
}


def trend(results: Sequence[Result], zone: tzinfo) -> go.Figure:
    rated, smooth = [result for result in results if result.estimate], list(standings(results))
    figure, times = _over_time(_("Level over time"), rated, zone, 400), _times(rated, zone)
    for band in BANDS[::2]:
        figure.add_hrect(
            level_of(band) - 0.5, level_of(band) + 0.5, fillcolor="gray", opacity=0.09, line_width=0
        )
    edges = [*(one.high for one in smooth), *(one.low for one in reversed(smooth))]
    shade = {"fillcolor": "rgba(224, 138, 0, 0.15)", "line_color": "rgba(224, 138, 0, 0.3)", "line_width": 1}
    if len(rated) == 1:  # One point has no area to fill.
        shade["line_width"] = 14
    figure.add_scatter(
        x=times + times[::-1],
        y=edges,
        name=_("Likely range"),
        mode="lines",
        fill="toself",
        hoverinfo="skip",
        **shade,
    )
    if len(rated) > 1:
        levels = [one.level for one in smooth]
        figure.add_scatter(
            x=times, y=levels, name=_("Level"), mode="lines", line_color=ORANGE, hoverinfo="skip"
        )
    for spoken, name, symbol in ((False, _("Typed"), "circle"), (True, _("Spoken"), "diamond")):
        shown = {
            result.id: result.estimate for result in rated if result.estimate and result.spoken == spoken
        }
        if chosen := [result for result in rated if result.id in shown]:
            points = _points(
                chosen, zone, [one.level for one in shown.values()], [one.band for one in shown.values()]
            )
            figure.add_scatter(
                name=name, mode="markers", marker={"size": 13, "color": TEAL, "symbol": symbol}, **points
            )
    return figure.update_yaxes(
        range=[0.5, 5.5], tickvals=[*map(level_of, BANDS)], ticktext=BANDS, showgrid=False
    )


def scores(results: Sequence[Result], zone: tzinfo) -> go.Figure:
    figure = _over_time(_("The five scores over time"), results, zone)
    for name, (colour, symbol) in zip(NAMES, _SERIES.items(), strict=True):
        scored = [result for result in results if name in result.scores]
        if not scored:
            continue
        values = [result.scores[name] for result in scored]
        points = _points(scored, zone, values, [f"{_(SCORES[name])}: {value}" for value in values])
        marker = {"size": 9, "color": colour, "symbol": symbol}
        figure.add_scatter(
            name=_(SCORES[name]),
            mode="lines+markers",
            marker=marker,
            line_width=1.5,
            **_broken(scored, points),
        )
    _ring_spoken(figure, [(one, score) for one in results for score in one.scores.values()], zone)
    return figure.update_yaxes(range=[-3, 105])


def pace(results: Sequence[Result], zone: tzinfo) -> go.Figure:
    """For the results that have a speech rate."""
    rates = [result.speech_rate or 0 for result in results]
    figure = _over_time(_("Speaking pace: words a minute"), results, zone).update_layout(showlegend=False)
    points = _points(results, zone, rates, [_("{count} words a minute", count=rate) for rate in rates])
    figure.add_scatter(
        mode="lines+markers", marker={"size": 11, "color": TEAL, "symbol": "diamond"}, **points
    )
    return figure.update_yaxes(rangemode="tozero")


def pronunciation(results: Sequence[Result], zone: tzinfo) -> go.Figure:
    """For the results that have a score for it."""
    values = [result.pronunciation or 0 for result in results]
    figure = _over_time(_("Pronunciation, out of 10"), results, zone).update_layout(showlegend=False)
    points = _points(results, zone, values, [*map(str, values)])
    figure.add_scatter(
        mode="lines+markers", marker={"size": 11, "color": TEAL, "symbol": "diamond"}, **points
    )
    return figure.update_yaxes(range=[0, 10.5])


def errors(results: Sequence[Result], skill: str, zone: tzinfo) -> go.Figure:
    figure = _over_time(_("{skill}: errors in 100 words", skill=_(catalogue()[skill].name)), results, zone)
    aimed = [result for result in results if skill in result.targets]
    for name, chosen, style in (
        (_("A conversation"), results, {"mode": "lines+markers", "marker": {"size": 9, "color": TEAL}}),
        (
            _("A scenario for this skill"),
            aimed,
            {"mode": "markers", "marker": {"size": 18, "color": ORANGE, "symbol": "star"}},
        ),
    ):
        rates = [100 * result.errors.get(skill, 0) / result.words for result in chosen]
        notes = [
            _("{count} in {total} words", count=result.errors.get(skill, 0), total=result.words)
            for result in chosen
        ]
        figure.add_scatter(name=name, **style, **_broken(chosen, _points(chosen, zone, rates, notes)))
    _ring_spoken(figure, [(one, 100 * one.errors.get(skill, 0) / one.words) for one in results], zone)
    return figure.update_yaxes(rangemode="tozero")


def activity(results: Sequence[Result], goal: int, today: datetime) -> go.Figure:
    def monday(moment: datetime) -> date:
        here = moment.astimezone(today.tzinfo)
        return here.date() - timedelta(here.weekday())

    done = Counter(monday(result.at) for result in results if result.counts)
    weeks = [monday(today) - timedelta(weeks=back) for back in range(7, -1, -1)]
    spoken = Counter(monday(result.at) for result in results if result.counts and result.spoken)
    bars = [
        go.Bar(
            name=name,
            x=[format_skeleton("MMMd", week, locale=session.locale()) for week in weeks],
            y=[counts[week] for week in weeks],
            marker={"color": colour, "pattern_shape": pattern},
        )
        for name, counts, colour, pattern in (
            (_("Typed"), done - spoken, TEAL, ""),
            (_("Spoken"), spoken, "#0072b2", "/"),
        )
    ]
    figure = _laid_out(go.Figure(bars), _("Conversations each week"), 340)
    figure.update_layout(barmode="stack", showlegend=bool(spoken))
    figure.add_hline(goal, line_dash="dot", line_color=ORANGE, annotation_text=_("Goal"))
    figure.update_traces(hovertemplate="%{x}: %{y}<extra></extra>")
    return figure.update_yaxes(range=[0, max(goal, *done.values(), 1) + 1], tickformat="d", nticks=4)


def heat_map(profiles: Sequence[Profile], names: Mapping[str, str]) -> go.Figure:
    tables = [{point.skill: point for point in profile.weak_points} for profile in profiles]
    totals = Counter[str]()
    for table in tables:
        totals.update({skill: round(100 * point.weight) for skill, point in table.items()})
    skills, learners = (
        [*dict(totals.most_common(8))],
        [names[p.learner.id] for p in profiles],
    )
    rows = [_text(name if len(name) <= 20 else f"{name[:13]}…{name[-6:]}") for name in learners]
    cells = [[table.get(skill) for skill in skills] for table in tables]
    heat = go.Heatmap(
        x=["<br>".join(wrap(catalogue()[skill].name, 13)) for skill in skills],
        z=[[point.weight if point else 0 for point in row] for row in cells],
        text=[[f"{point.errors}/{point.chances}" if point else "" for point in row] for row in cells],
        texttemplate="%{text}",
        hovertext=[
            [
                f"{_text(name)}: " + (f"wrong {p.errors} of {p.chances} times" if p else "not weak")
                for p in row
            ]
            for name, row in zip(learners, cells, strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        colorscale=[[0, "rgba(128, 128, 128, 0.1)"], [0.01, "#fef3e2"], [1, "#c2410c"]],
        zmin=0,
        zmax=0.6,
        showscale=False,
        xgap=3,
        ygap=3,
    )
    figure = _laid_out(go.Figure(heat), "Weak points by learner", 125 + 30 * len(rows))
    # The skills go on top, where they are seen with the first of thirty rows.
    figure.update_layout(margin_t=120, title={"y": 1, "yanchor": "top", "pad_t": 8}, xaxis_side="top")
    return figure.update_yaxes(
        autorange="reversed", tickvals=[*range(len(rows))], ticktext=rows, showgrid=False, zeroline=False
    )


def radar(dimensions: Sequence[Dimension]) -> go.Figure:
    closed = [*dimensions, dimensions[0]]
    figure = go.Figure(
        go.Scatterpolar(
            r=[dimension.score for dimension in closed],
            theta=[f"{_(SCORES[dimension.name])}<br><b>{dimension.score}</b>" for dimension in closed],
            fill="toself",
            line_color=TEAL,
            hoverinfo="skip",
        )
    )
    grid = "rgba(128, 128, 128, 0.3)"
    figure.update_layout(
        title=_("The five scores"),
        height=330,
        margin={"l": 75, "r": 75, "t": 75, "b": 40},
        dragmode=False,
        polar={
            "bgcolor": "rgba(0, 0, 0, 0)",
            "gridshape": "linear",
            "radialaxis": {
                "range": [0, 100],
                "dtick": 25,
                "showticklabels": False,
                "showline": False,
                "gridcolor": grid,
            },
            "angularaxis": {"rotation": 90, "direction": "clockwise", "gridcolor": grid, "linecolor": grid},
        },
    )
    return figure


def _ring_spoken(figure: go.Figure, points: Sequence[tuple[Result, float]], zone: tzinfo) -> None:
    """A ring, since colours and shapes already tell the series apart."""
    if spoken := [(result, value) for result, value in points if result.spoken]:
        figure.add_scatter(
            x=_times([point[0] for point in spoken], zone),
            y=[point[1] for point in spoken],
            name=_("Spoken"),
            mode="markers",
            marker={"size": 18, "color": "gray", "symbol": "circle-open"},
            hoverinfo="skip",
        )


def _over_time(title: str, results: Sequence[Result], zone: tzinfo, height: int = 340) -> go.Figure:
    times = _times(results, zone)
    margin = max((times[-1] - times[0]) * 0.06, timedelta(minutes=30))
    figure = _laid_out(go.Figure(), title, height)
    in_digits = "%Y-%m-%d" if times[-1] - times[0] > timedelta(7) else "%m-%d %H:%M"
    dates = None if language.current() == ENGLISH else in_digits  # Plotly names months in English.
    return figure.update_xaxes(range=[times[0] - margin, times[-1] + margin], nticks=7, tickformat=dates)


def _laid_out(figure: go.Figure, title: str, height: int) -> go.Figure:
    return figure.update_layout(
        title=title,
        height=height,
        margin={"l": 0, "r": 10, "t": 50, "b": 0},
        showlegend=True,
        legend={"orientation": "h", "y": -0.2},
        xaxis_fixedrange=True,
        yaxis_fixedrange=True,
    )


def _broken(results: Sequence[Result], points: dict[str, Any]) -> dict[str, Any]:
    """The points with a gap in their line wherever the marker changes, since the two sides do not compare."""
    changes = [at for at in range(len(results) - 1, 0, -1) if results[at].marker != results[at - 1].marker]
    for series in (values for values in points.values() if isinstance(values, list)):
        for at in changes:
            series.insert(at, None)
    return points


def _points(
    results: Sequence[Result], zone: tzinfo, values: Sequence[float], notes: Sequence[str]
) -> dict[str, Any]:
    spoken = _("spoken")
    return {
        "x": _times(results, zone),
        "y": values,
        "customdata": [result.id for result in results],
        "text": [
            f"<b>{_text(result.title)}</b>{f' ({spoken})' * result.spoken}<br>{note}<br>{session.when(result.at)}"
            for result, note in zip(results, notes, strict=True)
        ],
        "hovertemplate": "%{text}<br>" + _("Click to open the report") + "<extra></extra>",
    }


def _times(results: Sequence[Result], zone: tzinfo) -> list[datetime]:
    return [result.at.astimezone(zone).replace(tzinfo=None) for result in results]


def _text(typed: str) -> str:
    """Plotly reads tags in its labels."""
    return escape(typed, quote=False)
