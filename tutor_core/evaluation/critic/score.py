"""Scores the validator on scenarios that it was not trained on: `python -m tutor_core.evaluation.critic.score`."""

from collections import Counter
from pathlib import Path

import click
from pydantic import ValidationError

from tutor_core.records import Frozen
from tutor_core.scenario.files import BUILT_IN, read_file
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate

HELD_OUT = Path(__file__).with_name("held_out")


class Planted(Frozen):
    """One fault, put into a sound scenario by adding to a list or setting a field."""

    base: str
    kind: str
    field: str
    add: str | None = None
    set: str | tuple[str, ...] | None = None

    def in_scenario(self, scenario: Scenario) -> Scenario:
        holder = scenario.partner if self.field == "facts" else scenario
        change = {self.field: (*getattr(holder, self.field), self.add) if self.add else self.set}
        return (
            scenario.edited(cast=[dict(holder) | change])
            if self.field == "facts"
            else scenario.edited(**change)
        )


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=HELD_OUT)
def main(folder: Path) -> None:
    """Prints each false finding and missed fault in the folder's sound.jsonl and faults.jsonl, then the totals."""
    library = [scenario for path in sorted(BUILT_IN.glob("*.json")) for scenario, _ in read_file(path)]
    sound = {one.id: one for one in map(Scenario.model_validate_json, _lines(folder / "sound.jsonl"))}
    found = {key: validate(scenario, library) for key, scenario in sound.items()}
    for key, findings in found.items():
        for finding in findings:
            click.echo(f"False, in {key}: {finding.problem}")
    planted, caught = [*map(Planted.model_validate_json, _lines(folder / "faults.jsonl"))], Counter[str]()
    for fault in planted:
        try:
            is_caught = bool(
                {*validate(fault.in_scenario(sound[fault.base]), library)} - {*found[fault.base]}
            )
        except ValidationError:  # The editor refuses it before the validator is asked.
            is_caught = True
        if is_caught:
            caught[fault.kind] += 1
        else:
            click.echo(f"Missed, in {fault.base}: {fault.kind}: {fault.add or fault.set}")
    click.echo(f"Sound scenarios with a finding: {sum(map(bool, found.values()))} of {len(sound)}")
    click.echo(f"Planted faults caught: {caught.total()} of {len(planted)}")
    click.echo(f"Built-in scenarios with a finding: {[one.id for one in library if validate(one, library)]}")


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").strip().split("\n")


if __name__ == "__main__":
    main()
