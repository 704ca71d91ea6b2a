"""Start a draft: with the drafter, by hand, or from files."""

import streamlit as st

from studio.parts import literal, session
from studio.teach import scenario_form
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.learner.profile import labels
from tutor_core.scenario.draft import MAX_NOTES, Order
from tutor_core.scenario.files import read_bytes
from tutor_core.use_cases import browsing, learners
from tutor_core.use_cases.authoring import draft_queue, drafting

workspace, me = session.workspace(), session.me()
by = workspace.viewer.name
SKILLS = [skill for skill, entry in catalogue().items() if entry.situation]


def start(order: Order, count: int = 1) -> None:
    draft_queue.order_drafts(workspace, order, by, count)
    session.go("review")


def details(suggested: Order, key: str) -> tuple[str, list[str], str, int]:
    with st.container(horizontal=True):
        level = st.selectbox(
            "Level", BANDS, BANDS.index(suggested.brief.level), key=f"level/{key}", width=120
        )
        count = st.number_input("How many drafts", 1, draft_queue.MAX_BATCH, width=160)
    targets = st.multiselect(
        "Skills", SKILLS, suggested.brief.targets, skill_name, max_selections=3, key=f"skills/{key}"
    )
    topic = st.text_input("Topic (optional)", max_chars=200, placeholder="Returning a jacket to a shop")
    return level, targets, topic, count


def from_topic() -> None:
    level, targets, topic, count = details(Order(brief=drafting.brief(drafting.DEFAULT_LEVEL)), "topic")
    notes = st.text_area("Lesson notes (optional)", max_chars=MAX_NOTES)
    characters = st.number_input(
        "Characters",
        1,
        3,
        width=160,
        help="With more than one, the scene gets a world with rules and endings.",
    )
    if st.button("Write the draft", type="primary"):
        start(Order(brief=drafting.brief(level, targets, topic, notes, characters)), count)


def from_weak_points() -> None:
    everyone = {one.id: one for one in learners.everyone(workspace)}
    names = labels([*everyone.values()])
    chosen = st.multiselect("Learners", names, [me.id] if me else [], names.__getitem__)
    group = [everyone[one] for one in chosen]
    suggested = drafting.order_for(workspace, group)
    if not suggested.reasons:
        st.info(
            "No weak points yet. They come from the corrections in reports; until then, choose skills yourself."
        )
    level, targets, topic, count = details(suggested, "/".join(chosen))
    if st.button("Write the draft", type="primary"):
        start(drafting.order_for(workspace, group, level, targets, topic), count)


def from_scenario() -> None:
    titles = {
        scenario.id: f"{scenario.level} · {scenario.title}" for scenario in browsing.approved(workspace)
    }
    chosen = st.selectbox("Scenario", titles, format_func=titles.__getitem__)
    level = st.selectbox("New level", BANDS, 2, width=120)
    if st.button("Write the draft", type="primary"):
        start(drafting.at_level(workspace, chosen, level))


def by_hand() -> None:
    fields = scenario_form.essentials({}, "new")
    if st.button("Save as a draft", type="primary"):
        session.go("review", draft=drafting.by_hand(workspace, fields, by).id)


def from_files() -> None:
    files = st.file_uploader("Scenario files, up to 1 MB each", "json", accept_multiple_files=True)
    if st.button("Import as drafts", type="primary", disabled=not files):
        scenarios = [scenario for file in files for scenario, _ in read_bytes(file.getvalue(), file.name)]
        drafting.import_scenarios(workspace, scenarios, by)
        session.go("review")


WAYS = {
    "A topic": from_topic,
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
