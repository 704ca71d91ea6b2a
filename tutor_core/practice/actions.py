"""Which of a world's actions a learner's line takes, and with what amount."""

import re

from tutor_core.language.details import in_digits
from tutor_core.language.embeddings import similarity
from tutor_core.language.intents import asks, clauses, negates, plain, seeks_information
from tutor_core.language.transcript import LEARNER, Turn
from tutor_core.practice.events import Line
from tutor_core.practice.objectives import met_by
from tutor_core.practice.scene import Scene
from tutor_core.scenario.logic import holds
from tutor_core.scenario.schema import BOARD
from tutor_core.scenario.world import Action

_MOST, _SHORT_WORD = 2, 3
_LIKE_AN_EXAMPLE = 0.35
_ONLY_TALK = ("say", "tell", "describe", "explain", "suggest", "give an example")
_AMOUNT = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d{1,12}(?:\.\d+)?) ?(k\b|thousand|million)?")
_BARE_AMOUNT = re.compile(r"(?:(?:ok|okay|maybe|about|then),? )*[\d.,]+(?: then| please)?\W*")
_SCALE = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_DENIES = re.compile(r"n't\b|\b(?:not|no way|never|cannot|dont|cant|too (?:much|high|low|little|many))\b")
_ONLY_SEEMS_TO_DENY = re.compile(
    r"why not|why don't|(?:n't|not|cant) (?:\w+ ){0,3}(?:above|beyond|below|(?:more|higher|less|lower) than)"
)
_TURNS = re.compile(r"[,;] |\b(?:but|so)\b|\b(?=instead of|rather than)")
_SET_ASIDE = re.compile(
    r"^(?:instead of|rather than)|\b(?:if|before|unless) (?:i|we) (?:accept|agree|sign|walk)"
    r"|\baccept (?:(?:\w+ )?(?:only )?if|that \w+ \w+|(?:your|the) (?:point|apology|concern))"
)
_REPORTS = re.compile(r"\b(?:grew|grow\w*|rose|fell|up by|you said|you asked)\b|\d \w+ (?:ago|late)\b")
_STATISTIC = re.compile(
    r"\b(?:margins?|churn|retention|revenue|sales|profits?|waste|increased?|reduced?)\b.{0,20}\d ?(?:%|per ?cent)"
    r"|(?:%|per ?cent) (?:(?:a|per|every|each|last|this) (?:month|quarter|year)|(?:\w+ )?(?:margin|churn|waste)"
    r"|of (?:\w+ )?(?:customers|clients|users|market|revenue|sales))"
)
_CHECKS = re.compile(
    r"(?:^|, )(?:is|are|does|(?:do|will|would) i)\b(?! it (?:possible|ok))|\b(?:tell (?:me|us)|do you know)\b"
)
_YES = re.compile(
    r"(?:(?:yes|yeah|yep|ok|okay|sure|of course|all right|fine|please|thanks|thank you|deal|agreed?|accept(?:ed)?"
    r"|(?:i|we) (?:do|can|will|agree))\b[^\w?]*)+"
)
_THANKS = re.compile(r"(?:thanks|thank you)\W*")


def available(scene: Scene) -> dict[str, Action]:
    return {
        name: action
        for name, action in scene.scenario.world.actions.items()
        if holds(action.when, scene.state)
    }


def taken_by(scene: Scene, line: Line) -> dict[str, float | None]:
    """Each action with its amount, if it has one: amounts first, then in the order they were said."""
    amounts: dict[str, float | None] = {}
    places: dict[str, int] = {}
    possible = {name: action for name, action in available(scene).items() if _in_reach(action, line)}
    only_amount = sum(bool(action.sets) for action in possible.values()) == 1
    text = _agreed_to(scene, line) or line.text
    for name, action in possible.items():
        if line.pressed not in (None, name):
            continue
        if action.sets:
            amount = _amount(action, line, only_amount)
            if amount is not None and scene.scenario.world.state[action.sets].allows(amount):
                amounts[name] = amount
        elif line.pressed or (line.channel == "board" and not action.words):
            places[name] = 0
        elif (place := _place(action, text)) is not None:
            places[name] = place
    found = amounts | dict.fromkeys(sorted(places, key=places.__getitem__))
    return dict([*found.items()][:_MOST]) or dict.fromkeys(_answered(scene, line, possible))


def _answered(scene: Scene, line: Line, possible: dict[str, Action]) -> list[str]:
    """No list of words covers an open question. An answer like the author's examples takes its action too."""
    if line.channel != "room" or line.pressed or asks(line.text) or negates(line.text):
        return []
    goals = [goal for goal in scene.open_objectives if scene.scenario.guide(goal).action in possible]
    invited = [beat.subject for beat in scene.beats[-1:]]
    for goal in [goal for goal in goals if goal in invited] or goals[:1]:
        guide = scene.scenario.guide(goal)
        if guide.action and not possible[guide.action].sets and plain(goal).startswith(_ONLY_TALK):
            asked = Turn(speaker=scene.scenario.partner.name, text=scene.prompt_for(line), invites=(goal,))
            met = met_by([goal], [asked, Turn(speaker=LEARNER, text=line.text)], {goal: guide.examples})
            if met != [None] and similarity([line.text], guide.examples).max(initial=0) > _LIKE_AN_EXAMPLE:
                return [guide.action]
    return []


def _in_reach(action: Action, line: Line) -> bool:
    """What is said in private, or on the board, is no move in the room."""
    if action.private_to == BOARD:
        return line.channel == "board"
    if action.private_to:
        return line.channel == "private" and line.reaches(action.private_to)
    return line.channel == "room"


def _agreed_to(scene: Scene, line: Line) -> str | None:
    """A bare yes to "Do you accept?" takes the action that the question names."""
    said = plain(line.text)
    if line.channel != "room" or not _YES.fullmatch(said) or _THANKS.fullmatch(said):
        return None
    question = "".join(clauses(scene.prompt_for(line))[-1:])
    closed = question.endswith("?") and " or " not in question and not seeks_information(question)
    return re.sub(r"^\w+ you\b", "i", plain(question)).rstrip("?") if closed else None


def _parts(clause: str) -> list[tuple[str, bool]]:
    """Each with whether it is meant. In "We can't give 30%, but 15% works", only the second is."""
    return [
        (part, not (_SET_ASIDE.search(part) or _DENIES.search(_ONLY_SEEMS_TO_DENY.sub("", part))))
        for part in _TURNS.split(plain(clause))
    ]


def _enquires(clause: str) -> bool:
    return seeks_information(clause) or (asks(clause) and bool(_CHECKS.search(plain(clause))))


def _place(action: Action, text: str) -> int | None:
    """Where the text first has one of the action's words. "Where is the bank?" does not go there."""
    is_question, places = any(map(_enquires, clauses(action.line))), []
    for clause in clauses(text):
        if not action.private_to and (not asks(clause) if is_question else _enquires(clause)):
            continue
        for part, meant in _parts(clause):
            # "What don't you like?" still asks, and "can't agree" is a denial that the author wants.
            wanted = [
                word for word in map(plain, action.words) if meant or is_question or _DENIES.search(word)
            ]
            hits = (re.search(_pattern(word), part) for word in wanted)
            places += [plain(text).find(part) + hit.start() for hit in hits if hit]
    return min(places, default=None)


def _pattern(word: str) -> str:
    """A word may go on, so that "invest" also finds "investor". But "car" must not find "card"."""
    last = word.split()[-1]
    end = r"(?:s|ed|ing)?\b" if last.isalpha() and len(last) <= _SHORT_WORD else ""
    return (r"\b" if word[0].isalnum() else "") + re.escape(word) + end


def _amount(action: Action, line: Line, may_be_bare: bool) -> float | None:
    """The last figure beside one of the action's words. "Why do you want 25%?" offers nothing."""
    unit, found = "|".join(re.escape(plain(word)) for word in action.words) or "(?!)", None
    bare = may_be_bare and _BARE_AMOUNT.fullmatch(in_digits(line.text))
    meant = [in_digits(part) for clause in clauses(line.text) for part, kept in _parts(clause) if kept]
    for part in [plain(line.text)] if line.pressed else meant:
        if line.pressed or not (seeks_information(part) or _REPORTS.search(part) or _STATISTIC.search(part)):
            for figure in _AMOUNT.finditer(part):
                beside = re.match(rf" ?(?:{unit})", part[figure.end() :]) or re.search(
                    rf"(?:{unit}) ?$", part[: figure.start()]
                )
                if beside or bare or (line.pressed and found is None):
                    found = float(figure[1].replace(",", "")) * _SCALE.get(figure[2], 1)
    return found
