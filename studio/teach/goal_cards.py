"""Editing goals and challenges. Each is one card with its cue, examples and translation, so they stay together."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from studio.parts import widgets
from studio.teach import fields
from tutor_core.scenario.labels import LABELS
from tutor_core.scenario.schema import ChallengeGuide, ObjectiveGuide, Scenario
from tutor_core.translation.catalogues import others
from tutor_core.use_cases.authoring import review


class Card(NamedTuple):
    was: str
    text: str
    guide: dict[str, Any]
    glosses: Mapping[str, str] = {}
    """By language."""


def goals(scenario: Scenario, start: Sequence[str], key: str, statements: Sequence[str] = ()) -> list[Card]:
    found = []
    for was in fields.cards("goal", start, key):
        guide, own = scenario.guide(was), f"{key}/{was}"
        text = fields.line("Goal", was if was in start else "", own)
        glosses = {code: scenario.gloss(was, code) or "" for code in others()}
        if text and text != was and not review.guide_fits(text, guide):
            guide, glosses, own = ObjectiveGuide(by=guide.by), {}, f"{own}/new"
            st.caption("This is another goal now, so the old question, examples and translation are gone.")
        with st.expander(
            "Its question, examples and translation", expanded=was in start and text != was, type="compact"
        ):
            typed: dict[str, Any] = {
                "cue": fields.line(LABELS["cue"], guide.cue, f"{own}/cue") or None,
                "choice": fields.line(LABELS["choice"], guide.choice, f"{own}/choice") or None,
                "examples": fields.lines(LABELS["examples"], guide.examples, f"{own}/examples"),
            }
            glosses = {
                code: fields.line(f"In {name}", glosses.get(code), f"{own}/{code}")
                for code, name in others().items()
            }
            if len(statements) > 1:
                options = {"": "None in particular"} | {one: one for one in statements}
                first = _as_reworded(guide.can_do, scenario.can_do, statements)
                label = "The statement that it helps to earn"
                typed["can_do"] = widgets.choose(label, options, f"{own}/can_do", first, 600) or None
            if not scenario.is_simple:
                names = [one.name for one in scenario.cast]
                asker = names.index(guide.by) if guide.by in names else None
                typed["by"] = st.selectbox("Who asks for it", names, asker, key=f"{own}/by")
                typed["action"] = (
                    fields.line("The action that meets it", guide.action, f"{own}/action") or None
                )
                typed["when"] = fields.lines("Conditions that meet it", guide.when, f"{own}/when")
        if text or was in start:
            found.append(Card(was, text, guide.model_dump() | typed, glosses))
    return found


def _as_reworded(statement: str | None, before: Sequence[str], now: Sequence[str]) -> str | None:
    """A statement that gave way to a new one in its place was reworded, and keeps its goals."""
    swaps = zip(before, now, strict=False) if len(before) == len(now) else ()
    return next(
        (new for old, new in swaps if old == statement and old not in now and new not in before), statement
    )


def challenges(scenario: Scenario, after: Sequence[Card], key: str) -> list[Card]:
    found, goal_texts = [], {card.was: card.text for card in after}
    for was in fields.cards("challenge", scenario.challenges, key):
        guide, own = scenario.challenge_guides.get(was), f"{key}/{was}"
        text = fields.line("Challenge", was if was in scenario.challenges else "", own)
        line = fields.line("What the partner says", guide.line if guide else "", f"{own}/line")
        if text:
            found.append(Card(was, text, {"line": line, **_when(guide, goal_texts, own)} if line else {}))
    return found


def _when(guide: ChallengeGuide | None, goals: Mapping[str, str], key: str) -> dict[str, Any]:
    """When a challenge's line comes in. `goals` gives each goal's present text, by its card."""
    names = {"": "Any time"} | {card: f"{place}. {goals[card]}" for place, card in enumerate(goals, 1)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        after = widgets.choose("Only after", names, f"{key}/after", guide.after if guide else None)
        hard = st.checkbox(
            "For stronger learners only", bool(guide and guide.branch == "advanced"), f"{key}/branch"
        )
    return {
        "after": goals.get(after),
        "by": guide.by if guide else None,
        "branch": "advanced" if hard else "basic",
    }
