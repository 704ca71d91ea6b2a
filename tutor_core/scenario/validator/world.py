"""Whether a world names only what exists, and whether anything leads to each of its endings."""

from collections.abc import Container, Iterator, Sequence

from tutor_core.scenario.draft import Finding
from tutor_core.scenario.logic import COUNTERS, Term, Value, condition, effect, placeholders
from tutor_core.scenario.schema import BOARD, Scenario
from tutor_core.scenario.validator.passages import quoted
from tutor_core.scenario.world import Variable

_COUNT = Variable(max=1000)


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each error in the world or, if it has none, each ending that cannot be reached."""
    if problems := world_problems(scenario):
        for problem in problems:
            yield Finding(
                field="world", problem=problem, fix="Correct the name, or declare it.", blocking=True
            )
        return
    possible = _possible_values(scenario)
    for name, ending in scenario.world.endings.items():
        if not _can_hold(ending.when, possible):
            yield Finding(
                field="world",
                problem=f"Nothing leads to the ending {quoted(name)}.",
                fix=f"Add a rule or an event that can bring about {quoted(*ending.when)}.",
            )


def world_problems(scenario: Scenario) -> list[str]:
    """The errors that would stop the scene from running, such as unknown names and wrong types."""
    world, variables = scenario.world, _variables(scenario)
    guides, cast = scenario.objective_guides.values(), {one.name: one for one in scenario.cast}
    stances = [stance for one in scenario.cast for stance in one.stances]
    conditions = [text for one in scenario.cast for text in one.present]
    for parts in (
        world.rules,
        world.events.values(),
        world.endings.values(),
        world.actions.values(),
        guides,
        stances,
    ):
        conditions += [text for part in parts for text in part.when]
    effects = [text for parts in (world.rules, world.events.values()) for part in parts for text in part.do]
    texts = [rule.say or "" for rule in world.rules] + [action.line for action in world.actions.values()]
    texts += [part.text for parts in (world.events.values(), world.endings.values()) for part in parts]
    texts += [stance.cue or "" for stance in stances]
    people = [
        part.by for parts in (world.rules, guides, scenario.challenge_guides.values()) for part in parts
    ]
    people += [action.private_to for action in world.actions.values() if action.private_to != BOARD]
    named: dict[str, tuple[Sequence[str | None], Container[str]]] = {
        "variable": ([name for text in texts for name in placeholders(text)], variables),
        "number variable": (
            [a.sets for a in world.actions.values()],
            [n for n, v in world.state.items() if v.type == "number"],
        ),
        "action": ([*(rule.on for rule in world.rules), *(guide.action for guide in guides)], world.actions),
        "character": (people, cast),
    }
    found = [
        f"There is no {kind} called {quoted(name)}."
        for kind, (names, known) in named.items()
        for name in names
        if name and name not in known
    ]
    found += [
        f"{quoted(name)} names two things." for name in world.state if name in (*COUNTERS, *world.actions)
    ]
    found += [problem for text in conditions if (problem := _mismatch(text, condition(text), variables))]
    found += [problem for text in effects if (problem := _mismatch(text, effect(text), variables))]
    found += [
        f"{quoted(text)} changes a counter."
        for text in effects
        if effect(text).name in (*COUNTERS, *world.actions)
    ]
    for rule in world.rules:
        if (rule.say or rule.reveal) and not rule.by:
            found.append(f"Nobody says {quoted(rule.say or rule.reveal or '')}.")
        elif rule.reveal and rule.by in cast and rule.reveal not in cast[rule.by].secrets:
            found.append(f"{quoted(rule.reveal)} is not a secret of {rule.by}'s.")
    return list(dict.fromkeys(found))


def _variables(scenario: Scenario) -> dict[str, Variable]:
    return dict.fromkeys((*COUNTERS, *scenario.world.actions), _COUNT) | scenario.world.state


def _mismatch(text: str, term: Term, variables: dict[str, Variable]) -> str | None:
    """Why a condition or effect does not fit its variable, or None if it does."""
    if not (variable := variables.get(term.name)):
        return f"There is no variable called {quoted(term.name)}."
    value = term.value({name: one.first_value for name, one in variables.items()})
    numeric = isinstance(value, float | int) and not isinstance(value, bool)
    if isinstance(value, str) and (variable.type in ("number", "flag") or term.op == "claim"):
        return f"There is no variable called {quoted(term.operand)}."
    if term.op == "claim":
        fits = variable.type == "claim" and numeric
    else:
        fits = (
            numeric if variable.type == "number" else term.op in ("==", "!=", "=") and variable.allows(value)
        )
    return (
        None
        if fits or term.op == "is"
        else f"{quoted(text)} does not fit {term.name}, which is a {variable.type}."
    )


def _possible_values(scenario: Scenario) -> dict[str, set[Value]]:
    """The values that each variable could reach during the scene.

    Each is worked out on its own, so this errs toward calling an ending reachable.
    """
    world, variables = scenario.world, _variables(scenario)
    possible = {name: {variable.first_value} for name, variable in variables.items()}
    turns = scenario.max_turns * (1 + len(scenario.seats))
    counts: set[Value] = {*map(float, range(turns + 1))}
    possible |= dict.fromkeys(COUNTERS, counts)
    for _ in range(turns):
        before = {name: {*values} for name, values in possible.items()}
        for name, action in world.actions.items():
            if _can_hold(action.when, possible):
                possible[name] = counts
                if action.sets:
                    possible[action.sets] |= _amounts(scenario, variables[action.sets])
        causes = [(rule.when + ((rule.on,) if rule.on else ()), rule.do) for rule in world.rules]
        for when, effects in causes + [(event.when, event.do) for event in world.events.values()]:
            for term in map(effect, effects if _can_hold(when, possible) else ()):
                possible[term.name] |= _outcomes(scenario, term, variables[term.name], possible)
        if possible == before:
            break
    return possible


def _amounts(scenario: Scenario, variable: Variable) -> set[Value]:
    """The amounts to try for a variable: the ends of its range, and those near a condition's figure."""
    whens = [rule.when for rule in scenario.world.rules] + [
        end.when for end in scenario.world.endings.values()
    ]
    figures = {condition(text).value({}) for when in whens for text in when}
    near = {figure + step for figure in figures if isinstance(figure, float) for step in (-0.5, 0, 0.5)}
    return {variable.min, variable.max, *filter(variable.allows, near)}


def _outcomes(
    scenario: Scenario, term: Term, variable: Variable, possible: dict[str, set[Value]]
) -> set[Value]:
    if term.op == "claim":
        return {scenario.learner_name, *(one.name for one in scenario.cast)}
    operands = possible.get(term.operand) or {term.value({})}
    if variable.type != "number":
        return operands
    sign, starts = -1 if term.op == "-=" else 1, {0.0} if term.op == "=" else _ends(possible[term.name])
    steps = {float(one) for one in operands} if term.op == "=" else _ends(operands)
    return {min(max(start + sign * step, variable.min), variable.max) for start in starts for step in steps}


def _ends(values: set[Value]) -> set[float]:
    return {min(map(float, values)), max(map(float, values))}


def _can_hold(conditions: Sequence[str], possible: dict[str, set[Value]]) -> bool:
    terms = [*map(condition, conditions)]

    def meets(term: Term, value: Value) -> bool:
        others = [{term.operand: other} for other in possible.get(term.operand, ())] or [{}]
        return any(term.holds(other | {term.name: value}) for other in others)

    return all(
        any(all(meets(term, value) for term in terms if term.name == name) for value in possible[name])
        for name in {term.name for term in terms}
    )
