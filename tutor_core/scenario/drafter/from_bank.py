"""Drafting for a small model, which cannot invent a sound plot. Code picks one, and goals for it."""

import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from tutor_core.language.cefr import Band, level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import skill_name
from tutor_core.language.words import sentences
from tutor_core.llm.gateway import Gateway
from tutor_core.scenario.drafter import material
from tutor_core.scenario.drafter.bank import Goal, Situation, nearness, situations
from tutor_core.scenario.drafter.commission import NAMES, Commission, Written
from tutor_core.scenario.fields import slug_of
from tutor_core.scenario.schema import MAX_OBJECTIVES, ChallengeGuide, Character, ObjectiveGuide, Scenario

NO_MATCH = (
    "This model works from a bank of situations, and none is close to your topic. This is the nearest. "
    "A capable model can write one for any topic."
)
_GOOD_MATCH = 0.5
# Beside a topic's cosine, where 0.1 is a clearly better match.
_A_GOAL, _A_LEVEL, _USED = 0.03, 0.1, 0.08
_WITH_ONE_TARGET, _WITH_MORE, _UNTARGETED, _FEWEST = 3, 4, 2, 2


def write(gateway: Gateway, job: Commission, situation: Situation | None = None) -> Written:
    """Builds a scenario from this situation, or else from the one that best fits the brief."""
    caveats = []
    if not situation:
        subject, job = _subject(gateway, job)
        job.on_step("Choosing a situation", 0.2)
        situation, near = _choose(job, subject or ", ".join(job.background.interests))
        if subject and near < _GOOD_MATCH:
            caveats.append(NO_MATCH)
    chosen = _goals(job, situation)
    if few := [skill for skill in job.needs if sum(skill in goal.skills for goal in chosen) < _FEWEST]:
        names = " or ".join(f"“{skill_name(skill)}”" for skill in few)
        caveats.append(f"This situation has few goals that need {names}. Add one, or leave the topic out.")
    scenario = _scenario(job, situation, chosen)
    return Written(scenario=scenario, caveats=tuple(caveats), phrases=job.brief.phrases)


def situation_of(scenario: Scenario) -> Situation | None:
    """The situation that a scenario was built from, unless its setting has been changed."""
    return next((one for one in situations() if one.setting == scenario.setting), None)


def strengthened(scenario: Scenario, skill: str, count: int) -> Scenario:
    """The scenario with up to `count` more of its situation's goals for the skill, if it came from the bank."""
    if situation := situation_of(scenario):
        spare = [
            goal for goal in _within_reach(scenario.level, situation) if goal.text not in scenario.objectives
        ]
        added = [goal for goal in spare if skill in goal.skills][
            : min(count, MAX_OBJECTIVES - len(scenario.objectives))
        ]
        places, objectives = [goal.text for goal in situation.goals], [*scenario.objectives]
        for goal in added:
            later = (at for at, text in enumerate(objectives) if text in places[places.index(goal.text) :])
            objectives.insert(next(later, len(objectives)), goal.text)
        return scenario.edited(
            objectives=objectives,
            objective_guides=scenario.objective_guides | {goal.text: _guide(goal, [skill]) for goal in added},
            max_turns=min(scenario.max_turns + 2 * len(added), 60),
        )
    return scenario


def _subject(gateway: Gateway, job: Commission) -> tuple[str, Commission]:
    """What the scene should be about, and the job with any phrases that its source teaches."""
    brief = job.brief
    if not brief.source:
        return brief.topic or brief.notes or ", ".join(brief.phrases), job
    job.on_step("Reading the source", 0.1)
    topic, phrases = material.gist(gateway, brief.source)
    return brief.topic or topic, replace(
        job, brief=brief.model_copy(update={"phrases": brief.phrases or phrases})
    )


def _choose(job: Commission, subject: str) -> tuple[Situation, float]:
    brief, levels = job.brief, [job.brief.level, *job.other_levels]
    lowest = min(map(level_of, levels))
    usable = [
        one
        for one in situations()
        if one.audience in ("all", brief.audience) and level_of(one.levels[0]) <= lowest + bool(subject)
    ]
    used = Counter([*(scenario.title for scenario in job.library), *job.background.played])
    near = nearness(subject, usable) if subject else [0.0] * len(usable)

    def fit(one: Situation, near: float) -> float:
        drawn_out = sum(
            min(sum(skill in goal.skills for goal in _within_reach(brief.level, one)), _WITH_ONE_TARGET)
            for skill in job.needs
        )
        gap = max(min(abs(level_of(own) - level_of(level)) for own in one.levels) for level in levels)
        # Among equals, different briefs get different scenes.
        luck = zlib.crc32(f"{one.title}{brief}".encode()) % 100 / 1e5
        return near + _A_GOAL * drawn_out - _A_LEVEL * gap - _USED * used[one.title] + luck

    return max(zip(usable, near, strict=True), key=lambda pair: fit(*pair))


def _within_reach(level: Band, situation: Situation) -> list[Goal]:
    top = max(level_of(level), level_of(situation.levels[0]))
    return [goal for goal in situation.goals if level_of(goal.level) <= top]


def _goals(job: Commission, situation: Situation) -> list[Goal]:
    """The core goals, and the others that do most for the targets, the level and the learners' own errors."""
    chosen = [goal for goal in situation.goals if goal.core]
    others = [goal for goal in _within_reach(job.brief.level, situation) if not goal.core]
    wanted = [
        *(mistake.right for mistake in job.background.mistakes),
        *job.brief.phrases,
        *sentences(job.brief.notes)[:10],
    ]
    # A second draft from one situation gets other goals.
    taken = {text for one in job.library if one.title == situation.title for text in one.objectives}

    def worth(goal: Goal) -> float:
        aimed = sum(
            1 / (1 + sum(skill in one.skills for one in chosen))
            for skill in job.needs
            if skill in goal.skills
        )
        like = float(similarity(wanted, goal.examples).max(initial=0))
        return 10 * aimed + level_of(goal.level) + 2 * like - 1.5 * (goal.text in taken)

    for place in range({0: _UNTARGETED, 1: _WITH_ONE_TARGET}.get(len(job.needs), _WITH_MORE)):
        best = max((goal for goal in others if goal not in chosen), key=worth, default=None)
        # One goal is there for the level, even where none is for a target.
        if best and (not (place and job.needs) or job.needs.keys() & best.skills):
            chosen.append(best)
    return [goal for goal in situation.goals if goal in chosen]


def _scenario(job: Commission, situation: Situation, chosen: Sequence[Goal]) -> Scenario:
    brief, core = job.brief, [goal.text for goal in chosen if goal.core]
    problems = sorted(situation.problems, key=lambda problem: job.needs.keys().isdisjoint(problem.skills))
    name = NAMES[zlib.crc32(situation.title.encode()) % len(NAMES)]
    return Scenario(
        **situation.model_dump(
            include={"title", "topic", "audience", "setting", "learner_role", "opener", "closing"}
        ),
        id=slug_of(situation.title),
        level=brief.level,
        cast=(Character(name=name, role=situation.partner, goal=situation.wants, facts=situation.facts),),
        objectives=tuple(goal.text for goal in chosen),
        can_do=(situation.can_do,),
        objective_guides={
            goal.text: _guide(goal, job.needs).model_copy(
                update={"can_do": situation.can_do if goal.core else None}
            )
            for goal in chosen
        },
        challenges=tuple(problem.text for problem in problems),
        challenge_guides={
            problem.text: ChallengeGuide(
                line=problem.line,
                after=core[problem.after - 1],
                branch="advanced" if problem == problems[-1] else "basic",
            )
            for problem in problems
        },
        vocabulary=tuple(dict.fromkeys([*brief.phrases, *(term for term, _, _ in situation.glossary)])),
        glossary={term: meaning for term, meaning, _ in situation.glossary},
        glosses={"zh": {term: chinese for term, _, chinese in situation.glossary}},
        targets=brief.targets,
        max_turns=2 * len(chosen) + 2,
    )


def _guide(goal: Goal, targets: Collection[str]) -> ObjectiveGuide:
    skill = next((skill for skill in targets if skill in goal.skills), None)
    return ObjectiveGuide(cue=goal.cue, choice=goal.choice, examples=goal.examples, skill=skill)
