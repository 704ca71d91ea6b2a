"""Brings the catalogues up to date with the source: `python -m tutor_core.evaluation.messages [NEW_LANGUAGE]`."""

import ast
from collections.abc import Iterator

import click
from babel.messages import Catalog
from babel.messages.pofile import write_po

from tutor_core.assessment.corrections.fixes import kinds
from tutor_core.language import skills
from tutor_core.scenario.drafter.bank import situations
from tutor_core.scenario.files import BUILT_IN, read_file
from tutor_core.translation import catalogues

_ROOT = catalogues.LOCALES.parents[2]
_CALLS = {"_": 1, "N_": 1, "ngettext": 2, "Nn_": 2}
"""Each with the number of its arguments that are messages."""


def in_the_source() -> Catalog:
    """Every message that needs a translation, with the files that hold it."""
    found = Catalog()
    for place, message in (*_in_the_code(), *_in_the_data()):
        found.add(message, locations=[(place, 0)])
    return found


def _in_the_code() -> Iterator[tuple[str, str | tuple[str, ...]]]:
    """Babel's own extractor misses a call inside an f-string, or inside another call."""
    for path in sorted(
        path for folder in ("pages", "studio", "tutor_core") for path in (_ROOT / folder).rglob("*.py")
    ):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in _CALLS:
                forms = tuple(
                    str(one.value)
                    for one in call.args[: _CALLS[call.func.id]]
                    if isinstance(one, ast.Constant)
                )
                if forms:
                    yield path.relative_to(_ROOT).as_posix(), forms if len(forms) > 1 else forms[0]


def _in_the_data() -> Iterator[tuple[str, str]]:
    for skill in skills.catalogue().values():
        yield from (("skills.toml", text) for text in (skill.name, skill.explanation))
    for kind in kinds().values():
        yield from (("kinds.toml", text) for text in (kind.en, kind.easy) if text)
    topics = [scenario.topic for path in BUILT_IN.glob("*.json") for scenario, _ in read_file(path)]
    yield from (
        ("topics", topic) for topic in sorted({*filter(None, topics), *(one.topic for one in situations())})
    )


@click.command()
@click.argument("new", metavar="[NEW_LANGUAGE]", required=False)
def main(new: str | None) -> None:
    """Adds new messages to each catalogue and drops unused ones. A language's code starts a catalogue for it."""
    found = {code: catalogues.catalogue(code) for code in catalogues.others()}
    if new and new not in found:
        found[new] = Catalog(new, header_comment="# Rehearse.", project="Rehearse", fuzzy=False)
    for code, catalogue in found.items():
        catalogue.update(in_the_source(), no_fuzzy_matching=True, update_creation_date=False)
        with (catalogues.LOCALES / f"{code}.po").open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False, sort_by_file=True)
        missing = [
            one for one in catalogue if not (all(one.string or [""]) if one.pluralizable else one.string)
        ]
        click.echo(f"{code}: {len(missing)} to translate")


if __name__ == "__main__":
    main()
