"""Which objectives the learner has met, and with which line."""

from collections.abc import Mapping, Sequence

from tutor_core.language.embeddings import similarity
from tutor_core.language.transcript import Turn
from tutor_core.language.words import is_english, words


def met_by(
    objectives: Sequence[str], turns: Sequence[Turn], examples: Mapping[str, Sequence[str]] | None = None
) -> list[int | None]:
    """For each objective, the index in `turns` of the first learner line that met it."""
    met: list[int | None] = [None] * len(objectives)
    for index, turn in enumerate(turns):
        if not turn.by_learner or len(words(turn.text)) < 2 or not is_english(turn.text):
            continue
        for n, objective in enumerate(objectives):
            models = [objective, *(examples or {}).get(objective, ())]
            if met[n] is None and similarity([turn.text], models).max() > 0.42:
                met[n] = index
    return met
