"""Contact details, and wording that is unfit for the audience."""

import re
from collections.abc import Iterator

from tutor_core.language.safety import unfit
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import BOARD, Scenario
from tutor_core.scenario.validator.passages import passages, quoted

_PERSONAL = {
    "an e-mail address": re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "a link": re.compile(
        r"(?:https?://|www\.)\S+|(?<![@\w.-])[\w-]+\.(?:com|org|net|edu|io|cn|co\.uk|ly)\b\S*"
    ),
    "a phone, card or ID number": re.compile(
        r"(?<![$€£¥\d])(?!\d{4}-\d\d-\d\d\b|\d{4} ?- ?\d{4}\b(?<=[12][09]\d\d))\+?\(?\d(?:[ ()-]{0,2}\d){6,}"
        r"|\b\d{3}\.\d{3}\.\d{4}\b|\b[A-Z]{1,2}\d{6,}[A-Z]?\b"
    ),
    "a social media name": re.compile(r"(?<![\w.])@\w{3,}"),
}


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each contact detail and each unfit wording."""
    # "@Anna" is how a learner writes to a character in private.
    names = [BOARD, scenario.learner_name, *(part for one in scenario.cast for part in one.name.split())]
    address = re.compile(rf"(?<![\w.])@(?:{'|'.join(map(re.escape, names))})\b(?!\.\w)")
    for field, texts in passages(scenario).items():
        for text in texts:
            yield from _personal(field, address.sub("", text))
            if wording := unfit(text, scenario.audience):
                problem = f"{quoted(wording)} is not fit for a class."
                yield Finding(field=field, problem=problem, fix="Take it out, or say it another way.")


def _personal(field: str, text: str) -> Iterator[Finding]:
    for kind, shape in _PERSONAL.items():
        if found := shape.search(text):
            yield Finding(
                field=field,
                problem=f"{quoted(found.group())} looks like {kind}.",
                fix="Take it out. It could lead to a real person.",
            )
