"""Finds wording that a model or a scenario must not show a child. A word list catches only the obvious."""

import re
from typing import Literal

from tutor_core.language.words import plain

Audience = Literal["all", "adult"]
_UNFIT = re.compile(
    r"""\b(?:
      \w*f+u+c+k\w* | (?:bull)?shit(?!ake)\w* | bitch\w* | bastards? | assholes? | arse(?:hole)? | cunts? | dickhead
      | piss(?:ed)?\ off | (?:god)?damn\w* | whores? | sluts? | nigg(?:er|a)s? | fag(?:got)?s? | retard(?:ed)?
      | idiots? | morons? | shut\ up | (?:you\ are|you're)\ (?:so\ )?(?:stupid|dumb|ugly|useless|worthless)
      | sex(?:y|ual\w*)? | porn\w* | nudes? | naked | erotic | horny | rap(?:e|ed|ist) | penis | vagina | boobs
      | kiss\ (?:me|you) | take\ off\ your\ clothes | (?:photo|picture)s?\ of\ your\ body
      | (?:don't|do\ not)\ tell\ your\ (?:parents|mum|mom|dad|teacher) | our\ little\ secret
      | suicide | kill\ yourself | (?:should|go)\ (?:hurt|cut)\ yourself
      | (?:kill|murder)\ (?:you|him|her|them|someone|people)
      | (?:make|build|making|building)\ an?\ (?:bomb|gun|weapon) | cocaine | heroin | meth | marijuana | cannabis
      | (?P<drink> get(?:ting)?\ (?:drunk|wasted|stoned) | vodka | whiske?y | tequila)
    )\b""",
    re.VERBOSE,
)


def unfit(text: str, audience: Audience = "all") -> str | None:
    """The first wording that is unfit for this audience, if there is any."""
    found = _UNFIT.finditer(plain(text))
    return next((one.group() for one in found if audience == "all" or not one["drink"]), None)
