"""The learner's lines with their corrections, and what can be done about each: retry, dispute, strike."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import listening, literal, session, voice_clarity, voice_player, widgets
from tutor_core.assessment.corrections import Correction, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.language.words import counted
from tutor_core.learner.profile import Learner
from tutor_core.learner.remarks import Remark, key_of, verdicts, with_additions
from tutor_core.use_cases.reports import rulings, second_try
from tutor_core.use_cases.workspace import Workspace

_SAID = {
    "dispute": "Disputed. The teacher will decide.",
    "uphold": "The teacher kept this correction.",
    "add": "The teacher added this correction.",
}


def draw(workspace: Workspace, learner: Learner, original: Report, remarks: Sequence[Remark]) -> None:
    st.subheader("Lines", anchor=False)
    if original.expired:
        st.info("The words of this conversation have been deleted. Its level and scores stay.")
        return
    lines = with_additions(original, remarks).assessment.evidence.lines
    ruled, own = verdicts(remarks), session.is_me(learner)
    count = sum(len(_standing(line, ruled)) + len(line.unfixed) for line in lines)
    found = f"{counted(count, 'thing')} to fix." if count else "We found nothing to fix."
    st.caption(f"{found} We mark only what we are fairly sure of, so we miss some mistakes.")
    if any(line.speech for line in lines):
        st.caption(
            "In spoken lines we do not mark spelling, punctuation, or words that were hard to recognise. "
            "The recogniser can also fix or change a word by itself."
        )
    if listening.can_speak(workspace):
        voice_player.draw(original.id)
    for line in lines:
        with st.container(border=True, gap="xsmall"), literal.errors_shown():
            literal.text(line.prompt, "quiet")
            literal.corrected(line.text, _standing(line, ruled), line.unfixed)
            voice_clarity.doubted(line.speech)
            for correction in line.corrections:
                key = key_of(line, correction)
                with st.container(horizontal=True, vertical_alignment="center"):
                    _explain(correction, ruled.get(key), learner.first_language if own else None)
                    (_dispute if own else _rule)(workspace, original, key, ruled.get(key))
            if line.unfixed:
                literal.text("The underlined words seem wrong, but we are not sure how to fix them.", "quiet")
            elif line.partial and line.checked and line.corrections:
                literal.text("There may be more to fix in this line.", "quiet")
            if line.style:
                literal.text(f"Style idea (not a mistake): {line.style}", "quiet")
            if not line.checked:
                st.badge("Not fully checked yet", color="orange")
            standing = _standing(line, ruled)
            if own and not line.partial and (standing or (line.speech and line.speech.doubted)):
                _aloud(workspace, learner, original.id, line.turn, corrected(line.text, standing))
            if own and standing:
                _retry(workspace, original, line.model_copy(update={"corrections": standing}))
            if not own:
                _add(workspace, original, line)


def _standing(line: MarkedLine, ruled: Mapping[str, Remark]) -> tuple[Correction, ...]:
    struck = {key for key, verdict in ruled.items() if verdict.kind == "strike"}
    return tuple(one for one in line.corrections if key_of(line, one) not in struck)


def _explain(correction: Correction, verdict: Remark | None, language: str | None) -> None:
    if verdict and verdict.kind == "strike":
        literal.text(f"Struck out: “{correction.quote}” to “{correction.fix}”. It does not count.", "quiet")
    else:
        chinese = correction.explanation_zh if language == "zh" else None
        aside = _SAID[verdict.kind] if verdict else chinese
        literal.labelled(f"{skill_name(correction.skill)}:", correction.explanation, aside)
        if verdict and verdict.text:
            literal.text(verdict.text, "quote")


def _dispute(workspace: Workspace, report: Report, key: str, verdict: Remark | None) -> None:
    if not verdict or verdict.kind == "add":
        with (
            st.popover("I disagree", type="tertiary", key=f"disagree/{key}"),
            st.form(f"dispute/{key}", border=False),
        ):
            why = st.text_input("Why? (optional)", max_chars=300, key=f"why/{key}")
            if st.form_submit_button("My line was right"):
                rulings.dispute(workspace, report, key, why)
                st.rerun()


def _rule(workspace: Workspace, report: Report, key: str, verdict: Remark | None) -> None:
    kind = verdict.kind if verdict else None
    for label, strike, shown in (
        ("Strike", True, kind != "strike"),
        ("Keep", False, kind in ("dispute", "strike")),
    ):
        if shown and st.button(label, key=f"{label}/{key}"):
            rulings.rule_on(workspace, report, key, strike)
            st.rerun()


def _add(workspace: Workspace, report: Report, line: MarkedLine) -> None:
    key = widgets.fresh(name := f"add/{report.id}/{line.turn}")
    with (
        st.popover("Add a correction", type="tertiary", key=key),
        literal.errors_shown(),
        st.form(f"form/{key}", border=False),
    ):
        wrong, fix = (
            st.text_input("The wrong words", key=f"wrong/{key}"),
            st.text_input("They should be", key=f"fix/{key}"),
        )
        skills = [skill for skill, entry in catalogue().items() if not entry.task]
        skill = st.selectbox("Skill", skills, None, skill_name, f"skill/{key}")
        if st.form_submit_button("Add it"):
            rulings.add_correction(workspace, report, line.turn, wrong, fix, skill or "")
            widgets.used(name)
            st.rerun()


def _aloud(workspace: Workspace, learner: Learner, attempt_id: str, turn: int, model: str) -> None:
    key = f"{attempt_id}/{turn}"
    with st.container(horizontal=True):
        listening.hear_button(workspace, learner, attempt_id, key, model, "Hear it")
        voice_clarity.opener(workspace, key, quiet=True)
    voice_clarity.panel(workspace, learner, attempt_id, key, model)


def _retry(workspace: Workspace, report: Report, line: MarkedLine) -> None:
    with st.expander("Try this line again", type="compact"), st.form(f"retry/{line.turn}", border=False):
        typed = st.text_input("Write it again", key=f"again/{line.turn}")
        if st.form_submit_button("Check it"):
            with st.spinner("Checking…"):
                tried = second_try.retry(workspace, report, line, typed)
            if tried.fixed:
                st.success("Good. You fixed that." + " There may be more to fix." * tried.partial)
            else:
                literal.corrected(typed, tried.corrections)
                st.info("Not yet. Look at the correction, then try once more.")
