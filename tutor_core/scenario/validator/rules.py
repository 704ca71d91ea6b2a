"""The word lists and patterns in rules.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def table(name: str) -> dict[str, str]:
    tables: dict[str, dict[str, str]] = tomllib.loads(
        files(__package__).joinpath("rules.toml").read_text("utf-8")
    )
    return tables[name]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(table("words")[name].split())


@cache
def pattern(group: str, name: str) -> re.Pattern[str]:
    """Compiles an entry of rules.toml.

    Each line of an entry is one more alternative. It matches whole words of lower-case text.
    """
    return re.compile(rf"(?<!\w)(?:{'|'.join(table(group)[name].strip().splitlines())})(?!\w)")
