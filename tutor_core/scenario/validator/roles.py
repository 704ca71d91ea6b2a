"""Who a role is, and whether the learner comes for a service or gives it."""

import re
from typing import Literal

from tutor_core.language.words import plain, words
from tutor_core.scenario.validator.rules import word_list

Side = Literal["client", "staff", "peer"]

_DETAILS = re.compile(
    r"[,.;(]| (?:who|whose|is|that|with|at|in|on|from|of|for|to|named|called"
    r"|\w+ing (?:an?|the|to|for|about|in|at|some))\b"
)


def head(role: str) -> str:
    """The noun that names the person: "clerk" in "A calm clerk at the desk"."""
    found = words(_DETAILS.split(plain(role))[0])
    known = [word for word in found if word in word_list("clients") | word_list("staff")]
    return (known or found or ["person"])[-1]


def learner_side(learner_role: str, partner_role: str) -> Side:
    """Whether the learner is the client, the staff or the partner's equal."""
    lean = _staff_score(learner_role) - _staff_score(partner_role)
    return "peer" if lean == 0 else "staff" if lean > 0 else "client"


def _staff_score(role: str) -> int:
    """1 for a staff role, -1 for a client's, and 0 if it is unclear."""
    return (head(role) in word_list("staff")) - (head(role) in word_list("clients"))
