"""A form with every field of a scenario."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from studio.parts import literal
from studio.teach import fields, goal_cards, world_form
from studio.teach.goal_cards import Card
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.scenario.labels import LABELS
from tutor_core.scenario.schema import Character, LongTurn, Scenario, Stance
from tutor_core.translation.catalogues import others

_FIRST = ("title", "setting", "learner_role", "name", "role", "opener")


def first_fields() -> dict[str, Any]:
    """The fields that a new scenario cannot do without. What is typed outlasts a visit to another page."""
    level = st.selectbox("Level", BANDS, 1, key="new/level", width=120, persist_state="session")
    typed = {
        field: st.text_input(LABELS[field], key=f"new/{field}", persist_state="session") for field in _FIRST
    }
    goals = st.text_area("Goals, one on each line", key="new/objectives", persist_state="session")
    partner = {field: typed.pop(field) for field in ("name", "role")}
    return {
        **typed,
        "level": level,
        "cast": [partner],
        "objectives": [one for one in goals.splitlines() if one.strip()],
    }


def clear_first_fields() -> None:
    for field in (*_FIRST, "objectives"):
        st.session_state.pop(f"new/{field}", None)


def everything(start: Scenario, key: str) -> dict[str, Any]:
    """The scenario's fields as they stand in the form. `start` must stay the same for as long as `key` does."""

    def line(field: str, source: Scenario | Character = start) -> str:
        return fields.line(LABELS[field], getattr(source, field), f"{key}/{field}")

    typed: dict[str, Any] = {"title": line("title")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed["level"] = st.selectbox("Level", BANDS, BANDS.index(start.level), key=f"{key}/level")
        typed["topic"] = fields.line("Topic", start.topic, f"{key}/topic") or None
        typed["max_turns"] = st.number_input("Turns", value=start.max_turns, key=f"{key}/turns")
        typed["audience"] = (
            "adult" if st.checkbox("For adults only", start.audience == "adult", f"{key}/adult") else "all"
        )
    typed["targets"] = st.multiselect("Skills", catalogue(), start.targets, skill_name, key=f"{key}/targets")
    typed |= {"setting": line("setting"), "learner_role": line("learner_role")}
    with st.container(horizontal=True):
        partner: dict[str, Any] = {field: line(field, start.partner) for field in ("name", "role")}
    partner["goal"] = line("goal", start.partner)
    partner["facts"] = fields.lines("Facts that the partner knows", start.partner.facts, f"{key}/facts")
    typed |= {"opener": line("opener"), "closing": line("closing") or None}
    typed["vocabulary"] = fields.lines(LABELS["vocabulary"], start.vocabulary, f"{key}/vocabulary")
    typed["can_do"] = fields.lines("Up to three can-do statements", start.can_do, f"{key}/can_do")
    typed["long_turn"] = _long_turn(start.long_turn, f"{key}/long_turn")
    st.markdown("**The learner's goals**")
    goals = goal_cards.goals(start, start.objectives, f"{key}/goals", typed["can_do"])
    st.markdown("**Challenges**")
    challenges = goal_cards.challenges(start, goals, f"{key}/challenges")
    with st.expander("Glossary, translations and targets of your own"):
        glossary = fields.pairs("Glossary", "word = meaning", start.glossary, f"{key}/glossary")
        translations = {code: _translations(start, code, name, key) for code, name in others().items()}
        typed["own_targets"] = _own_targets(start, key)
    with st.expander("Cast"):
        size = st.selectbox("Characters", range(1, 9), len(start.cast) - 1, key=f"{key}/size", width=160)
        cast = [
            _character(start, place, partner if place == 0 else None, f"{key}/cast/{place}")
            for place in range(size)
        ]
        if any(own for _, own in cast):
            typed["learner_name"] = fields.line(
                "What classmates call the first learner", start.learner_name, f"{key}/learner"
            )
    with st.expander("World"):
        typed["world"] = world_form.draw(start.world, key)
    every_goal = [*goals, *(card for _, own in cast for card in own)]
    glosses = {
        code: fields.as_table(rows)
        | {card.text: gloss for card in every_goal if card.text and (gloss := card.glosses[code])}
        for code, rows in translations.items()
    }
    return typed | {
        "cast": [one | {"objectives": [card.text for card in own]} for one, own in cast],
        "objectives": [card.text for card in goals],
        "objective_guides": {
            card.text: card.guide for card in every_goal if card.text and any(card.guide.values())
        },
        "challenges": [card.text for card in challenges],
        "challenge_guides": {card.text: card.guide for card in challenges if card.guide},
        "glossary": fields.as_table(glossary),
        "glosses": {code: table for code, table in (start.glosses | glosses).items() if table},
    }


def _long_turn(start: LongTurn | None, key: str) -> dict[str, Any] | None:
    with st.expander("A long turn", expanded=bool(start)):
        st.caption(
            "With points on a card, the first goal is a talk, and the other goals are questions after it."
        )
        prompts = fields.lines(LABELS["prompts"], start.prompts if start else (), f"{key}/prompts")
        with st.container(horizontal=True):
            times = {
                name: st.number_input(
                    LABELS[name],
                    value=getattr(start or LongTurn(prompts=("Any",)), name),
                    step=15,
                    key=f"{key}/{name}",
                )
                for name in ("prepare_seconds", "speak_seconds")
            }
    return {"prompts": prompts, **times} if prompts else None


def _translations(start: Scenario, code: str, name: str, key: str) -> list[str]:
    """A goal's translation is on its card."""
    table = {
        text: gloss for text, gloss in start.glosses.get(code, {}).items() if text not in start.all_objectives
    }
    return fields.pairs(name, "English = translation", table, f"{key}/{code}")


def _own_targets(start: Scenario, key: str) -> dict[str, list[str]]:
    typed = fields.lines(
        "Targets of your own, like “Give bad news: I'm afraid it is sold | Sadly, we are full”",
        [f"{name}: {' | '.join(examples)}" for name, examples in start.own_targets.items()],
        f"{key}/own_targets",
    )
    return {
        name.strip(): [example.strip() for example in examples.split("|") if example.strip()]
        for name, _, examples in (row.partition(":") for row in typed)
    }


def _character(
    start: Scenario, place: int, partner: Mapping[str, Any] | None, key: str
) -> tuple[dict[str, Any], list[Card]]:
    """A character's fields, and their part's goals. `partner` has those of the first that are atop the form."""
    was = start.cast[place].model_dump() if place < len(start.cast) else {}

    def line(field: str, label: str) -> str:
        return fields.line(label, was.get(field), f"{key}/{field}")

    def lines(field: str, label: str) -> list[str]:
        return fields.lines(label, was.get(field, ()), f"{key}/{field}")

    with st.container(border=True):
        typed, goals = dict(partner or {}), []
        if partner:
            literal.labelled(partner["name"], "")
        else:
            typed = {field: line(field, f"Their {field}") for field in ("name", "role", "goal")}
            typed["facts"] = lines("facts", "Their facts")
            typed["offstage"] = st.checkbox(
                "Off stage: acts only through rumours", was.get("offstage", False), f"{key}/offstage"
            )
            st.caption("With goals, a classmate can take this part.")
            goals = goal_cards.goals(start, was.get("objectives", ()), f"{key}/goals")
        typed |= {
            "personality": line("personality", "Personality") or None,
            "secrets": lines("secrets", "Secrets"),
        }
        typed["present"] = lines("present", "Conditions for being in the room")
        typed["model"] = line("model", "A model of their own, by its name in rehearse.toml") or None
        st.caption("Stances: the first whose condition holds gives their mood, and a question to ask in it.")
        stances = start.cast[place].stances if was else ()
        return typed | {"stances": world_form.table(Stance, stances, f"{key}/stances")}, goals
