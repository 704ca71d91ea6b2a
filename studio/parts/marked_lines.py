"""The learner's lines with their corrections, and what can be done about each: retry, dispute, strike."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import (
    language,
    listening,
    literal,
    recordings,
    session,
    voice_clarity,
    widgets,
)
from studio.parts.language import _, ngettext
from tutor_core.assessment.corrections import Correction, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.learner.profile import Learner
from tutor_core.learner.remarks import Remark, key_of, verdicts, with_additions
from tutor_core.translation import N_
from tutor_core.use_cases.permissions import teaches
from tutor_core.use_cases.reports import rulings, second_try
from tutor_core.use_cases.workspace import Workspace

_SAID = {
    "dispute": N_("Disputed. The teacher will decide."),
    "uphold": N_("This correction was kept."),
    "add": N_("The teacher added this correction."),
}


def draw(
    workspace: Workspace,
    learner: Learner,
    original: Report,
    remarks: Sequence[Remark],
    sounds: Mapping[str, bytes],
) -> None:
    """`sounds` are the recordings that can still be played, by id."""
    st.subheader(_("Lines"), anchor=False)
    if original.expired:
        st.info(_("The words of this conversation have been deleted. Its level and scores stay."))
        return
    lines = with_additions(original, remarks).assessment.evidence.lines
    ruled, own = verdicts(remarks), session.is_me(learner)
    count = sum(len(_standing(line, ruled)) + len(line.unfixed) for line in lines)
    if count or all(line.checked for line in lines):
        found = (
            ngettext("{count} thing to fix.", "{count} things to fix.", count)
            if count
            else _("We found nothing to fix.")
        )
        st.caption(f"{found} " + _("We mark only what we are fairly sure of, so we miss some mistakes."))
    else:
        st.caption(_("We are still checking these lines."))
    if any(line.speech for line in lines):
        st.caption(
            _(
                "In spoken lines we do not mark spelling, punctuation, or words that were hard to recognise. "
                "The recogniser can also fix or change a word by itself."
            )
        )
    for line in lines:
        with st.container(border=True, gap="xsmall"), literal.errors_shown():
            literal.text(line.prompt, "quiet")
            literal.corrected(line.text, _standing(line, ruled), line.unfixed)
            voice_clarity.doubted(line.speech)
            for correction in line.corrections:
                key = key_of(line, correction)
                with st.container(horizontal=True, vertical_alignment="center"):
                    _explain(correction, ruled.get(key), language.for_help())
                    (_dispute if own else _rule)(workspace, original, key, ruled.get(key))
            if line.unfixed:
                literal.text(
                    _("The underlined words seem wrong, but we are not sure how to fix them."), "quiet"
                )
            elif line.partial and line.checked and line.corrections:
                literal.text(_("There may be more to fix in this line."), "quiet")
            if line.style:
                literal.text(_("Style idea (not a mistake): {line}", line=line.style), "quiet")
            if not line.checked:
                st.badge(_("Not fully checked yet"), color="orange")
            standing = _standing(line, ruled)
            _aloud(workspace, learner, original.id, line.model_copy(update={"corrections": standing}), sounds)
            if own and standing:
                _retry(workspace, original, line.model_copy(update={"corrections": standing}))
            if not own:
                _add(workspace, original, line)


def _standing(line: MarkedLine, ruled: Mapping[str, Remark]) -> tuple[Correction, ...]:
    struck = {key for key, verdict in ruled.items() if verdict.kind == "strike"}
    return tuple(one for one in line.corrections if key_of(line, one) not in struck)


def _explain(correction: Correction, verdict: Remark | None, for_help: str) -> None:
    if verdict and verdict.kind == "strike":
        literal.text(
            _("Struck out: “{old}” to “{new}”. It does not count.", old=correction.quote, new=correction.fix),
            "quiet",
        )
    else:
        second = correction.explained_in(for_help) if for_help != language.current() else None
        aside = _(_SAID[verdict.kind]) if verdict else second
        literal.labelled(
            f"{_(skill_name(correction.skill))}:", correction.explained_in(language.current()), aside
        )
        if verdict and verdict.text:
            literal.text(verdict.text, "quote")


def _dispute(workspace: Workspace, report: Report, key: str, verdict: Remark | None) -> None:
    if verdict and verdict.kind == "strike" and teaches(workspace, report.owner):
        if st.button(_("Bring it back"), f"restore/{key}", type="tertiary"):
            rulings.rule_on(workspace, report, key, strike=False)
            st.rerun()
    elif not verdict or verdict.kind == "add":
        with (
            st.popover(_("I disagree"), type="tertiary", key=f"disagree/{key}"),
            st.form(f"dispute/{key}", border=False),
        ):
            why = st.text_input(_("Why? (optional)"), max_chars=300, key=f"why/{key}")
            if st.form_submit_button(_("My line was right")):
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


def _aloud(
    workspace: Workspace, learner: Learner, attempt_id: str, line: MarkedLine, sounds: Mapping[str, bytes]
) -> None:
    """The learner's own recording, the model voice beside it, and another try."""
    key, model = f"{attempt_id}/{line.turn}", corrected(line.text, line.corrections)
    is_model = session.is_me(learner) and not line.partial and bool(line.corrections or line.speech)
    sound = sounds.get(line.speech.recording or "") if line.speech else None
    if sound or is_model:
        with st.container(horizontal=True):
            if sound:
                recordings.button(
                    attempt_id,
                    key,
                    sound,
                    _("Hear yourself") if session.is_me(learner) else _("Hear the learner"),
                )
            if is_model:
                listening.hear_button(workspace, learner, attempt_id, key, model, _("Hear it"))
                voice_clarity.opener(workspace, key, quiet=True)
        voice_clarity.panel(workspace, learner, attempt_id, key, model)


def _retry(workspace: Workspace, report: Report, line: MarkedLine) -> None:
    with st.expander(_("Try this line again"), type="compact"), st.form(f"retry/{line.turn}", border=False):
        typed = st.text_input(_("Write it again"), key=f"again/{line.turn}")
        if st.form_submit_button(_("Check it")):
            with st.spinner(_("Checking…")):
                tried = second_try.retry(workspace, report, line, typed)
            if tried.fixed:
                st.success(_("Good. You fixed that.") + f" {_('There may be more to fix.')}" * tried.partial)
            else:
                literal.corrected(typed, tried.corrections)
                st.info(_("Not yet. Look at the correction, then try once more."))
