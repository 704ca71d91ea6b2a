"""The words of a text that say what it is about."""

from collections.abc import Sequence

from tutor_core.language.words import lemmas, words

FUNCTION_WORDS = frozenset(
    words("""
    a an the this that these those some any each every all both another other such no not none
    i me my mine myself you your yours yourself u he him his she her it its we us our they them their
    there here something anything someone anyone thing things one ones
    i'm i'd i'll i've im you're you'd you'll you've he's she's it's that's there's we're we'd we'll we've
    they're what's whats where's who's how's let's don't dont doesn't didn't isn't aren't wasn't can't cant
    won't haven't hasn't couldn't wouldn't shouldn't
    am is are was were be been being do does did have has had having can cannot could will would shall should
    may might must get got want wants wanna gonna need needs like know tell say ask let
    what which where when who whom whose why how whether if because so but and or as than then though while
    of to in on at by for from with about into onto out up off over under near until till via per towards
    very really just also too quite much many more most only still now again well even ever actually maybe
    yes yeah yep yup nope ok okay oh ah um hmm hm please sorry thanks thank hello hi hey sure right alright
    fine good great nice cool wow lol haha sir madam excuse pm
    """)
)
_MOST_WORDS = 40


def topic_words(text: str) -> list[str]:
    found = (word.removesuffix("'s") for word in words(text) if word not in FUNCTION_WORDS)
    return list(dict.fromkeys(word for word in found if len(word) > 1))[:_MOST_WORDS]


def new_words(said: Sequence[str], known: Sequence[str]) -> list[str]:
    """The words of `said` that are not a form of a word in `known`."""
    forms = {lemma for word in known for lemma in lemmas(word)}
    return [word for word in said if forms.isdisjoint(lemmas(word))]
