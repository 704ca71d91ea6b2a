"""The Plotly charts."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from html import escape

import plotly.graph_objects as go

from tutor_core.assessment.report import Report
from tutor_core.assessment.rubric import Dimension
from tutor_core.language.cefr import BANDS, level_of
from tutor_core.learner.profile import current_level

TEAL, ORANGE = "#0d9488", "#e08a00"
CONFIG = {"displayModeBar": False}


def trend(reports: Sequence[Report], local: Callable[[datetime], datetime]) -> go.Figure:
    """One point for each rated attempt, carrying its report's id."""
    rated = [(report, estimate) for report in reports if (estimate := report.assessment.estimate)]
    times = [local(report.at).replace(tzinfo=None) for report, _ in rated]
    figure = go.Figure()
    for band in BANDS[::2]:
        figure.add_hrect(
            level_of(band) - 0.5, level_of(band) + 0.5, fillcolor="gray", opacity=0.09, line_width=0
        )
    if len(rated) > 1:
        levels = [
            current_level([report for report, _ in rated[:count]]) for count in range(1, len(rated) + 1)
        ]
        figure.add_scatter(
            x=times, y=levels, name="Your level", mode="lines", line_color=ORANGE, hoverinfo="skip"
        )
    figure.add_scatter(
        x=times,
        y=[estimate.level for _, estimate in rated],
        name="A conversation, with its likely range",
        mode="markers",
        marker={"size": 13, "color": TEAL},
        error_y={
            "array": [estimate.high - estimate.level for _, estimate in rated],
            "arrayminus": [estimate.level - estimate.low for _, estimate in rated],
            "color": "rgba(13, 148, 136, 0.35)",
            "width": 0,
            "thickness": 4,
        },
        customdata=[report.id for report, _ in rated],
        text=[f"<b>{escape(report.title, quote=False)}</b><br>{estimate.band}" for report, estimate in rated],
        hovertemplate="%{text} on %{x|%e %b, %H:%M}<br>Click to open the report<extra></extra>",
    )
    margin = max((times[-1] - times[0]) * 0.08, timedelta(minutes=30))
    figure.update_layout(
        title="Your level over time",
        height=400,
        margin={"l": 0, "r": 10, "t": 50, "b": 0},
        showlegend=True,
        legend={"orientation": "h", "y": -0.2},
        xaxis={"range": [times[0] - margin, times[-1] + margin], "fixedrange": True, "nticks": 7},
        yaxis={
            "range": [0.5, 5.5],
            "tickvals": [level_of(band) for band in BANDS],
            "ticktext": BANDS,
            "showgrid": False,
            "fixedrange": True,
        },
    )
    return figure


def radar(dimensions: Sequence[Dimension]) -> go.Figure:
    closed = [*dimensions, dimensions[0]]
    figure = go.Figure(
        go.Scatterpolar(
            r=[dimension.score for dimension in closed],
            theta=[f"{dimension.name.capitalize()}<br><b>{dimension.score}</b>" for dimension in closed],
            fill="toself",
            line_color=TEAL,
            hoverinfo="skip",
        )
    )
    grid = "rgba(128, 128, 128, 0.3)"
    figure.update_layout(
        title="Your five scores",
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
