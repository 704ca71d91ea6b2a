"""Runs every check and puts the findings in order."""

from collections.abc import Sequence

from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import duplicates, hard_words, safety, sense, structure, text, world


def validate(scenario: Scenario, library: Sequence[Scenario] = ()) -> tuple[Finding, ...]:
    """Runs every check on the scenario and returns the findings, with blocking ones first."""
    found = [finding for check in (text, structure, safety, world) for finding in check.findings(scenario)]
    # A field that has to be translated or filled in would fail other checks for that reason alone.
    blocked = {finding.field for finding in found if finding.blocking}
    rest = [finding for check in (sense, hard_words) for finding in check.findings(scenario)]
    found += [finding for finding in rest if finding.field not in blocked]
    found += duplicates.findings(scenario, library)
    return tuple(sorted(dict.fromkeys(found), key=lambda finding: not finding.blocking))
