"""Gives each speaker of a scene a voice of their own."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import cycle
from typing import Literal

from tutor_core.language.words import words
from tutor_core.records import Frozen

Accent = Literal["american", "british"]
Register = Literal["high", "low"]
LJSPEECH = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
JOHN = "en/en_US/john/medium/en_US-john-medium"
CORI = "en/en_GB/cori/high/en_GB-cori-high"
_SLOW = 0.75


class Voice(Frozen):
    accent: Accent
    model: str
    """A Piper voice. Several speakers share one, at another pitch and pace."""
    pitch: float
    pace: float
    remote: str
    """Its name at an endpoint."""

    def at(self, slow: bool) -> "Voice":
        """This voice, slowed down if `slow` is set."""
        return self.model_copy(update={"pace": round(self.pace * _SLOW, 2)}) if slow else self


# The model and its pitch for each register. There is one British model, so its low voices are pitched down.
_MODELS: dict[Accent, dict[Register, tuple[str, tuple[float, ...]]]] = {
    "american": {
        "high": (LJSPEECH, (1.0, 0.9, 1.1, 0.95, 1.05)),
        "low": (JOHN, (1.0, 1.1, 0.9, 1.05, 0.95)),
    },
    "british": {
        "high": (CORI, (1.0, 1.1, 0.93, 1.05, 1.15)),
        "low": (CORI, (0.8, 0.86, 0.75, 0.83, 0.78)),
    },
}
_PACES = (1.0, 0.95, 1.04, 0.91, 1.08)
_REMOTE: dict[Register, tuple[str, ...]] = {
    "high": ("nova", "shimmer", "coral", "sage", "alloy"),
    "low": ("onyx", "echo", "fable", "ash", "alloy"),
}


def cast(roles: Mapping[str, str], accent: Accent) -> dict[str, Voice]:
    """Chooses a voice for each speaker in `roles`, which maps names to roles.

    Voices are given out in its order, so they stay the same from turn to turn.
    """
    free = {register: _voices(accent, register) for register in _REMOTE}
    given, everything = {}, cycle([voice for voices in free.values() for voice in voices])
    wanted = {name: _register(name, role) for name, role in roles.items()}
    for name in sorted(roles, key=lambda name: wanted[name] is None):
        register = wanted[name]
        pool = free[register] if register and free[register] else max(free.values(), key=len)
        given[name] = pool.pop(0) if pool else next(everything)
    return given


def teacher(accent: Accent) -> Voice:
    """The voice that reads words, corrections and lines to repeat."""
    return _voices(accent, "high")[0]


def _voices(accent: Accent, register: Register) -> list[Voice]:
    model, pitches = _MODELS[accent][register]
    return [
        Voice(accent=accent, model=model, pitch=pitch, pace=pace, remote=remote)
        for pitch, pace, remote in zip(pitches, _PACES, _REMOTE[register], strict=True)
    ]


def _register(name: str, role: str) -> Register | None:
    """Guesses whether a speaker's voice is high or low.

    The name decides before the role, which may mention other people.
    """
    return next(
        (_register_by_word()[word] for word in words(f"{name} {role}") if word in _register_by_word()), None
    )


@cache
def _register_by_word() -> dict[str, Register]:
    lists = tomllib.loads(files(__package__).joinpath("voices.toml").read_text("utf-8"))
    return {word: register for register in _REMOTE for word in lists[register].split()}
