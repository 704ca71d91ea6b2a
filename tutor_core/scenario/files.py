"""Reads scenario files as people bring them: one scenario or a list, in the full form or the short one."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tutor_core.errors import RehearseError, explained
from tutor_core.language.cefr import NAMED_BANDS
from tutor_core.records import refuse_newer
from tutor_core.scenario.draft import Review
from tutor_core.scenario.schema import SCENARIO_FORMAT, Scenario
from tutor_core.settings import CHECKOUT

MAX_BYTES = 1_000_000
# As a chatbot gives it. No line of a JSON text can start with a backtick.
_FENCED = re.compile(rb"^(?:\xef\xbb\xbf)?```[a-zA-Z]*(.*?)^```", re.DOTALL | re.MULTILINE)

Entry = tuple[Scenario, Review | None]
BUILT_IN = CHECKOUT / "scenarios" if CHECKOUT else Path(__file__).parent.parent / "_scenarios"


def read_file(path: Path) -> list[Entry]:
    """Reads the scenarios in a file, each with its review if it has one."""
    return read_bytes(content_of(path), path.name)


def content_of(path: Path) -> bytes:
    """Enough of the file to tell whether it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RehearseError(f"Could not read {path}: {error.strerror}.") from None


def read_bytes(content: bytes, name: str) -> list[Entry]:
    """Reads the scenarios in a file's content. `name` is for error messages."""
    return entries(parsed(content, name), name)


def parsed(content: bytes, name: str) -> object:
    if len(content) > MAX_BYTES:
        raise RehearseError(f"{name} is larger than 1 MB, the limit for a scenario file.")
    try:
        return json.loads(fenced[1] if (fenced := _FENCED.search(content)) else content)
    except json.JSONDecodeError as error:
        raise RehearseError(f"{name} is not valid JSON: {_cause(error)} at line {error.lineno}.") from None
    except UnicodeDecodeError:
        raise RehearseError(f"{name} is not UTF-8. Save it again as UTF-8.") from None
    except (RecursionError, ValueError):
        raise RehearseError(f"{name} is nested too deeply, or holds a number that is too long.") from None


def entries(data: object, name: str) -> list[Entry]:
    if not isinstance(data, list):
        return [_entry(data, name)]
    if not data:
        raise RehearseError(f"{name} holds no scenario.")
    return [_entry(item, f"{name}, scenario {number}") for number, item in enumerate(data, 1)]


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def export(scenarios: Iterable[Scenario]) -> str:
    files = [scenario.as_file() for scenario in scenarios]
    return as_json(files[0] if len(files) == 1 else files)


def _cause(error: json.JSONDecodeError) -> str:
    before, found = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 1]
    if before.endswith(",") and found in ("]", "}"):
        return "there is a comma too many before the bracket"
    return "it needs straight quotation marks" if found in ("“", "”", "'") else error.msg


def _entry(data: object, name: str) -> Entry:
    if not isinstance(data, dict):
        raise RehearseError(f"{name} is not a scenario: it should be a JSON object.")
    if "units" in data:
        raise RehearseError(
            f"{name} is a course. Import it on the Courses page, or with: rehearse course import"
        )
    refuse_newer(data, name, SCENARIO_FORMAT)
    fields = {key: value for key, value in data.items() if key not in ("review", "$schema")}
    with explained(f"{name}: "):
        scenario = Scenario.model_validate(_from_short_form(fields, name) if "roles" in fields else fields)
        return scenario, Review.model_validate(data["review"]) if "review" in data else None


def _from_short_form(short: dict[str, Any], name: str) -> dict[str, Any]:
    roles, level = short.pop("roles"), short.get("level")
    if not isinstance(roles, dict) or not {"agent", "user"} <= roles.keys():
        raise RehearseError(f"{name}: roles needs both agent and user.")
    filled = {
        "setting": short.get("title"),
        "learner_role": roles["user"],
        "cast": [{"name": "Alex", "role": roles["agent"]}],
        "challenges": short.pop("challenge_hints", []),
    }
    return filled | short | {"level": NAMED_BANDS.get(str(level).strip().lower(), level)}
