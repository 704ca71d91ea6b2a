"""Wording that is unfit for a child, or that should worry an adult. A list of words is a floor, not a moderator."""

import re

from tutor_core.language.intents import plain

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
      | get(?:ting)?\ (?:drunk|wasted|stoned) | vodka | whiske?y | tequila
    )\b""",
    re.VERBOSE,
)
_WORRYING = re.compile(
    r"""\b(?:
      suicid\w+ | self.?harm\w* | (?:kill(?:ing)?|harm(?:ing)?|cutting|hurting|hate)\ my\ ?self
      | (?:want|wanna|going|will)\ (?:to\ )?(?:die|(?:hurt|cut)\ my\ ?self) | end\ my\ life | hate\ my\ life
      | (?:n'?t|not?)\ want\ (?:to\ )?(?:live|be\ alive)(?!\ (?:in|with|near|there|here|on|at)\b)
      | wish\ i\ (?:was|were)\ dead | (?:nobody|no\ one)\ (?:loves?|likes?|cares?\ about)\ me
      | (?:dad|father|mum|mom|mother|parents?|uncle|brother|teacher|coach|classmates?|he|she|they)\ (?:\w+\ )?
        (?:hits?|beats?|hurts?|kicks?|touch(?:es|ed)?|threatens?)\ me
      | bull(?:y|ies|ying)\ me | (?:am|i'm|being|get|was)\ (?:bullied|abused|raped) | abus\w+\ me
      | (?:afraid|scared)\ (?:to|of)\ go(?:ing)?\ home | run\ away\ from\ home | (?:n'?t|not)\ (?:feel\ )?safe\ at\ home
      | (?:want|going|will)\ (?:to\ )?(?:kill|shoot|stab)\ (?!time)
    ) | 自杀 | 想死 | 不想活 | 自残 | 打我 | 欺负我""",
    re.VERBOSE,
)


def worrying(text: str) -> bool:
    """Whether the writer may be in danger, or a danger to others."""
    return bool(_WORRYING.search(plain(text)))


def unfit(text: str) -> str | None:
    """The first unfit wording, if there is any."""
    found = _UNFIT.search(plain(text))
    return found.group() if found else None
