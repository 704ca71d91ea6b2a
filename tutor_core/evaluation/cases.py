"""Regression cases: conversations that once went wrong, kept in `cases/` to be played again."""

import json
from contextlib import suppress
from pathlib import Path

from tutor_core.errors import RehearseError, explained
from tutor_core.llm.trace import Trace
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import replay
from tutor_core.records import Frozen, refuse_newer
from tutor_core.scenario.files import as_json
from tutor_core.scenario.schema import Scenario
from tutor_core.storage.files import write_atomically
from tutor_core.use_cases.workspace import Workspace

CASE_FORMAT = 1


class Case(Frozen):
    format: int = CASE_FORMAT
    scenario: Scenario
    lines: tuple[str, ...]
    answer: str | None = None
    """A pattern that the last reply must match. It is for the maintainer to fill in."""


def keep(workspace: Workspace, wanted: str) -> Path:
    """Saves the learner's lines up to a trace or, given an attempt's id, all of them."""
    trace = next((trace for trace in workspace.store.find(Trace) if trace.id == wanted), None)
    attempt_id = trace.attempt if trace else wanted
    attempts = workspace.store.find(Attempt, group=attempt_id) if attempt_id else []
    if not attempts:
        raise RehearseError(f"No conversation has a trace or an id called {wanted}.")
    lines: list[Line] = [
        line for line in replay(attempts[0]).learner_lines if not trace or line.at <= trace.at
    ]
    case = Case(scenario=attempts[0].scenario, lines=tuple(line.text for line in lines))
    path = workspace.settings.home / "cases" / attempts[0].owner / f"{wanted}.json"
    write_atomically(path, as_json(case.model_dump(mode="json")))
    return path


def kept(workspace: Workspace) -> dict[str, Case]:
    """Loads the saved regression cases, by name."""
    cases = {}
    for path in sorted((workspace.settings.home / "cases").rglob("*.json")):
        with suppress(ValueError):  # Validation, below, says what is wrong with a file that is not JSON.
            refuse_newer(json.loads(path.read_bytes()), str(path), CASE_FORMAT)
        with explained(f"{path}: "):
            cases[path.stem] = Case.model_validate_json(path.read_bytes())
    return cases
