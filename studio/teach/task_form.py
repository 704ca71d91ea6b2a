"""The parts of a form that sets homework: for whom, and what counts as done."""

from collections.abc import Collection, Sequence

import streamlit as st

from tutor_core.errors import RehearseError
from tutor_core.language.skills import skill_name
from tutor_core.learner.profile import Profile, labels
from tutor_core.school.classes import groups
from tutor_core.school.homework import Rule

_ALL, _SOME = "The whole class", "Some learners"
_GOALS = {"most": "Most of its goals", "all": "All its goals", "any": "Words alone"}


def learners(profiles: Sequence[Profile], key: str, suggested: Collection[str] = ()) -> list[str] | None:
    """The ids of the chosen learners, or None for the whole class."""
    names, shared = labels([profile.learner for profile in profiles]), groups(profiles)
    options = {_ALL: _ALL, **{skill: f"Group: {skill_name(skill)}" for skill in shared}, _SOME: _SOME}
    first = [one for one in names if one in suggested]
    who = st.selectbox("For", options, len(options) - 1 if first else 0, options.__getitem__, f"for/{key}")
    if who == _SOME:
        return st.multiselect("Learners", names, first, names.__getitem__, key=f"to/{key}")
    return [one.learner.id for one in shared[who]] if who in shared else None


def rule_fields(start: Rule, key: str) -> dict[str, object]:
    with st.container(horizontal=True):
        goals = st.selectbox(
            "It is done with", _GOALS, [*_GOALS].index(start.goals), _GOALS.__getitem__, f"goals/{key}"
        )
        words = st.number_input(
            "And at least this many words", value=start.words, step=10, key=f"words/{key}"
        )
    with st.container(horizontal=True):
        return {
            "goals": goals,
            "words": words,
            "spoken": st.checkbox("It must be spoken", start.spoken, f"spoken/{key}"),
            "by_ear": st.checkbox("The partner is heard, not read", start.by_ear, f"by_ear/{key}"),
            "unaided": st.checkbox("Help is off", start.unaided, f"unaided/{key}"),
            "recorded": st.checkbox(
                "Keep the recordings for me to hear",
                start.recorded,
                f"recorded/{key}",
                help="Learners are told before they speak.",
            ),
        }


def rule(fields: dict[str, object]) -> Rule:
    """The rule in a submitted form. The box has no limits of its own, which would let an old value through."""
    if fields["words"] not in range(1001):
        raise RehearseError("The number of words is from 0 to 1,000.")
    return Rule.model_validate(fields)
