"""A form with every field of a scenario."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from studio.parts import literal
from studio.teach import world_form
from tutor_core.errors import RehearseError
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.scenario.schema import Character, Scenario, Stance

FIELD_NAMES = {
    "title": "Title",
    "setting": "Setting",
    "learner_role": "Learner's role",
    "role": "Partner's role",
    "goal": "Partner's goal",
    "opener": "Opener",
    "facts": "Facts",
    "objectives": "Objectives",
    "challenges": "Challenges",
    "vocabulary": "Vocabulary",
}


def essentials(start: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The fields that any scenario has, filled in from a scenario file or left empty."""
    partner, *others = start.get("cast", [{}])

    def line(field: str, source: Mapping[str, Any] = start, label: str = "") -> str:
        return st.text_input(label or FIELD_NAMES[field], source.get(field) or "", key=f"{key}/{field}") or ""

    def lines(field: str, source: Mapping[str, Any] = start, label: str = "") -> list[str]:
        return _lines(
            f"{label or FIELD_NAMES[field]}, one on each line", source.get(field, ()), f"{key}/{field}"
        )

    fields: dict[str, Any] = {"title": line("title")}
    with st.container(horizontal=True):
        fields["level"] = st.selectbox(
            "Level", BANDS, BANDS.index(start.get("level", "A2")), key=f"{key}/level"
        )
        fields["topic"] = line("topic", label="Topic").strip() or None
        fields["max_turns"] = st.number_input("Turns", 1, 60, start.get("max_turns", 10), key=f"{key}/turns")
    fields["targets"] = st.multiselect(
        "Skills", catalogue(), start.get("targets", []), format_func=skill_name, key=f"{key}/targets"
    )
    own = _lines(
        "Targets of your own, one on each line, like: Give bad news: I'm afraid it is sold | Sadly, we are full",
        [f"{name}: {' | '.join(examples)}" for name, examples in start.get("own_targets", {}).items()],
        f"{key}/own_targets",
    )
    fields["own_targets"] = {
        name.strip(): [example.strip() for example in examples.split("|") if example.strip()]
        for name, _, examples in (row.partition(":") for row in own)
    }
    fields |= {"setting": line("setting"), "learner_role": line("learner_role")}
    with st.container(horizontal=True):
        partner = partner | {"name": line("name", partner, "Partner's name"), "role": line("role", partner)}
    partner |= {"goal": line("goal", partner)}
    fields |= {"opener": line("opener"), "objectives": lines("objectives")}
    partner |= {"facts": lines("facts", partner)}
    fields |= {"challenges": lines("challenges"), "vocabulary": lines("vocabulary")}
    return fields | {
        "cast": [partner, *others],
        "closing": line("closing", label="Closing line").strip() or None,
    }


def everything(scenario: Scenario, key: str) -> dict[str, Any]:
    fields = essentials(scenario.as_file(), key)
    with st.expander("Cast"):
        size = st.number_input("Characters", 1, 8, len(scenario.cast), key=f"{key}/size", width=160)
        fields["cast"] = [
            _character(
                scenario.cast[place] if place < len(scenario.cast) else None,
                fields["cast"][0] if place == 0 else None,
                f"{key}/cast/{place}",
            )
            for place in range(size)
        ]
        if any(one["objectives"] for one in fields["cast"]):
            fields["learner_name"] = st.text_input(
                "What classmates call the first learner", scenario.learner_name, key=f"{key}/learner_name"
            )
    names = [one["name"] for one in fields["cast"]]
    with st.expander("World"):
        fields["world"] = world_form.draw(scenario.world, key)
    with st.expander("Cues and example lines"):
        seated = [goal for one in fields["cast"] for goal in one["objectives"]]
        fields["objective_guides"] = _objective_guides(scenario, [*fields["objectives"], *seated], names, key)
    with st.expander("How challenges come in"):
        fields["challenge_guides"] = _challenge_guides(
            scenario, fields["challenges"], fields["objectives"], key
        )
    with st.expander("Glossary and translations"):
        glossary = _pair_lines("Glossary", "word = meaning", scenario.glossary, f"{key}/glossary")
        chinese = _pair_lines("Chinese", "English = 中文", scenario.glosses.get("zh", {}), f"{key}/zh")
    glosses = scenario.glosses | {"zh": _pairs(chinese)}
    return fields | {
        "glossary": _pairs(glossary),
        "glosses": {code: table for code, table in glosses.items() if table},
    }


def _character(start: Character | None, partner: Mapping[str, Any] | None, key: str) -> dict[str, Any]:
    """`partner` holds the first character's fields, which are at the top of the form."""
    was = start.model_dump() if start else {}

    def line(field: str, label: str) -> str:
        return (st.text_input(label, was.get(field) or "", key=f"{key}/{field}") or "").strip()

    def lines(field: str, label: str) -> list[str]:
        return _lines(f"{label}, one on each line", was.get(field, ()), f"{key}/{field}")

    with st.container(border=True):
        if partner:
            literal.labelled(partner["name"], "")
            fields = {"objectives": [], **partner}
        else:
            fields = {
                "name": line("name", "Their name"),
                "role": line("role", "Their role"),
                "goal": line("goal", "Their goal"),
            }
            fields["facts"] = lines("facts", "Their facts")
            fields["objectives"] = lines("objectives", "Goals for a classmate who takes this part")
            fields["offstage"] = st.checkbox(
                "Off stage: acts only through rumours", was.get("offstage", False), f"{key}/offstage"
            )
        fields |= {
            "personality": line("personality", "Personality") or None,
            "secrets": lines("secrets", "Secrets"),
        }
        fields["present"] = lines("present", "Conditions for being in the room")
        fields["model"] = line("model", "A model of their own, by its name in rehearse.toml") or None
        st.caption("Stances: the first whose condition holds gives their mood, and a question to ask in it.")
        return fields | {
            "stances": world_form.table(Stance, start.stances if start else (), f"{key}/stances")
        }


def _objective_guides(
    scenario: Scenario, objectives: Sequence[str], names: Sequence[str], key: str
) -> dict[str, Any]:
    guides = {}
    for objective, was in _origins(objectives, scenario.all_objectives).items():
        guide = scenario.guide(was)
        literal.labelled(objective, "")
        edited: dict[str, object] = {
            "cue": st.text_input("The partner's question", guide.cue or "", key=f"{key}/cue/{was}") or None,
            "choice": st.text_input("An easier either-or question", guide.choice or "", key=f"{key}/or/{was}")
            or None,
            "examples": _lines("Lines that meet it", guide.examples, f"{key}/examples/{was}"),
        }
        if len(names) > 1 or not scenario.is_simple:
            asker = names.index(guide.by) if guide.by in names else None
            edited["by"] = st.selectbox("Who asks for it", names, asker, key=f"{key}/by/{was}")
            edited["action"] = (
                st.text_input("The action that meets it", guide.action or "", key=f"{key}/action/{was}")
                or None
            )
            edited["when"] = _lines("Conditions that meet it", guide.when, f"{key}/when/{was}")
        if any(edited.values()):
            guides[objective] = edited
    return guides


def _challenge_guides(
    scenario: Scenario, challenges: Sequence[str], objectives: Sequence[str], key: str
) -> dict[str, Any]:
    guides, renamed = {}, {was: now for now, was in _origins(objectives, scenario.objectives).items()}
    for challenge, was in _origins(challenges, scenario.challenges).items():
        guide = scenario.challenge_guides.get(was)
        literal.labelled(challenge, "")
        line = st.text_input("What the partner says", guide.line if guide else "", key=f"{key}/line/{was}")
        options = ["", *renamed]
        after = st.selectbox(
            "Only after",
            options,
            options.index(guide.after) if guide and guide.after in options else 0,
            format_func=lambda objective: renamed.get(objective, "Any time"),
            key=f"{key}/after/{was}",
        )
        advanced = st.checkbox(
            "For stronger learners only",
            bool(guide and guide.branch == "advanced"),
            key=f"{key}/branch/{was}",
        )
        if line:
            guides[challenge] = {
                "line": line,
                "after": renamed.get(after),
                "by": guide.by if guide else None,
                "branch": "advanced" if advanced else "basic",
            }
    return guides


def _origins(now: Sequence[str], before: Sequence[str]) -> dict[str, str]:
    """For each line, the one that it was reworded from, so that its guide stays with it."""
    reworded = zip(now, before, strict=True) if len(now) == len(before) else ()
    return {text: text for text in now} | {
        text: was for text, was in reworded if text not in before and was not in now
    }


def _lines(label: str, values: Iterable[str], key: str) -> list[str]:
    typed = st.text_area(label, "\n".join(values), key=key, height="content") or ""
    return [line.strip() for line in typed.splitlines() if line.strip()]


def _pair_lines(label: str, form: str, table: Mapping[str, str], key: str) -> list[str]:
    return _lines(
        f"{label}, as {form} on each line", (f"{left} = {right}" for left, right in table.items()), key
    )


def _pairs(lines: Sequence[str]) -> dict[str, str]:
    if stray := [line for line in lines if "=" not in line]:
        raise RehearseError(f"This glossary or translation line needs an = sign: {stray[0]}")
    return {left.strip(): right.strip() for left, _, right in (line.partition("=") for line in lines)}
