"""Start a draft: with the drafter, by hand, or from files."""

from typing import Any

import streamlit as st

from studio.parts import literal, session
from studio.teach import scenario_form
from tutor_core.errors import RehearseError
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.language.words import counted
from tutor_core.learner.profile import Learner, labels
from tutor_core.scenario.draft import MAX_NOTES, Order
from tutor_core.scenario.files import read_bytes
from tutor_core.scenario.source_file import read_source
from tutor_core.use_cases import browsing, learners
from tutor_core.use_cases.authoring import briefs, draft_queue, drafting

workspace, me = session.workspace(), session.me()
by = workspace.viewer.name
SKILLS = [skill for skill, entry in catalogue().items() if entry.situation]


def start(order: Order, count: int = 1) -> None:
    draft_queue.order_drafts(workspace, order, by, count)
    session.go("review")


def from_brief(group: list[Learner], key: str) -> None:
    suggested = briefs.order_for(workspace, group)
    topic = st.text_input("Topic (optional)", max_chars=200, placeholder="Returning a jacket to a shop")
    targets = st.multiselect(
        "Skills", SKILLS, suggested.brief.targets, skill_name, max_selections=3, key=f"skills/{key}"
    )
    spanned = [suggested.brief.level, *suggested.other_levels]
    levels = st.pills(
        "Level, or several for a version of each",
        BANDS,
        selection_mode="multi",
        default=spanned,
        key=f"level/{key}",
    )
    with st.expander("Words to practise, and source material"):
        phrases = st.text_area("Words and phrases that must be practised, one on each line")
        notes = st.text_area("Lesson notes", max_chars=MAX_NOTES)
        file = st.file_uploader(
            "A coursebook page or other text", ["pdf", "docx", "txt", "md"], max_upload_size=10
        )
        pasted = st.text_area("Or paste it")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.selectbox("How many drafts", range(1, draft_queue.MAX_BATCH + 1), width=140)
        about = "With more than one, the scene gets a world with rules and endings."
        details: dict[str, Any] = {"characters": st.selectbox("Characters", (1, 2, 3), width=140, help=about)}
        details["audience"] = "adult" if st.checkbox("For adults only") else "all"
        about = "The learner talks from a cue card, then answers questions. For exam tasks and presentations."
        details["long_turn"] = st.checkbox("A long turn", help=about)
    if st.button("Write the draft", type="primary"):
        if not levels:
            raise RehearseError("Choose a level.")
        source = " ".join([read_source(file.getvalue(), file.name) if file else "", pasted]).strip()
        wanted = [phrase for phrase in phrases.splitlines() if phrase.strip()]
        first, *others = sorted(levels)
        order = briefs.order_for(
            workspace,
            group,
            first,
            targets,
            topic,
            notes=notes.strip(),
            phrases=wanted,
            source=source,
            **details,
        )
        start(order.model_copy(update={"other_levels": tuple(others)}), count)


def from_weak_points() -> None:
    everyone = {one.id: one for one in learners.everyone(workspace)}
    names = labels([*everyone.values()])
    chosen = st.multiselect("Learners", names, [me.id] if me else [], names.__getitem__)
    group = [everyone[one] for one in chosen]
    if not briefs.order_for(workspace, group).reasons:
        st.info(
            "No weak points yet. They come from the corrections in reports; until then, choose skills yourself."
        )
    from_brief(group, "/".join(chosen))


def from_scenario() -> None:
    titles = {
        scenario.id: f"{scenario.level} · {scenario.title}" for scenario in browsing.approved(workspace)
    }
    chosen = st.selectbox("Scenario", titles, format_func=titles.__getitem__)
    level = st.selectbox("New level", BANDS, 2, width=120)
    if st.button("Write the draft", type="primary"):
        start(briefs.at_level(workspace, chosen, level))


def by_hand() -> None:
    fields = scenario_form.first_fields()
    st.caption("Facts, challenges and the rest come next. From then on, every edit is saved as you make it.")
    if st.button("Save as a draft", type="primary"):
        made = drafting.by_hand(workspace, fields, by)
        scenario_form.clear_first_fields()
        session.go("review", draft=made.id)


def from_files() -> None:
    files = st.file_uploader("Scenario files, up to 1 MB each", ["json", "txt"], accept_multiple_files=True)
    if st.button("Import as drafts", type="primary", disabled=not files):
        scenarios = [scenario for file in files for scenario, _ in read_bytes(file.getvalue(), file.name)]
        made = drafting.import_scenarios(workspace, scenarios, by)
        same = f" Skipped {len(scenarios) - len(made)} that you have already." * (len(made) < len(scenarios))
        st.session_state["done"] = f"Made {counted(len(made), 'draft')}.{same}"
        session.go("review")


WAYS = {
    "A topic": lambda: from_brief([], "topic"),
    "Weak points": from_weak_points,
    "Another level": from_scenario,
    "By hand": by_hand,
    "Import": from_files,
}
st.title("Author", anchor=False)
st.write("Make a draft. Nobody can practise it until it is approved in Review.")
way = st.pills("Start from", WAYS, default="A topic", required=True, key="start", bind="query-params")
with st.container(border=True, width=760), literal.errors_shown():
    WAYS[way or "A topic"]()
