"""The public Python API. It gives the same values as the commands' JSON, and stores nothing."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Self

from studio.cli.reports import assessment_json
from tutor_core.errors import RehearseError
from tutor_core.settings import load_settings
from tutor_core.use_cases import browsing
from tutor_core.use_cases.reports import transcripts
from tutor_core.use_cases.workspace import Workspace

__all__ = ["Rehearse", "RehearseError"]


class Rehearse:
    """It reads the settings once. Close it, or use it in a `with`, to stop the local model."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._workspace = self._open.enter_context(
            self._open.enter_context(Workspace(load_settings())).with_temporary_store()
        )

    def check(self, text: str) -> list[dict[str, Any]]:
        """The corrections for one line."""
        return [one.model_dump() for one in transcripts.check(self._workspace.gateway, text).corrections]

    def assess(self, turns: Sequence[tuple[str, str]], objectives: Sequence[str] = ()) -> dict[str, Any]:
        """A report on (speaker, text) pairs. Any speaker but "learner" is a partner."""
        said = [transcripts.turn(speaker, text) for speaker, text in turns]
        return assessment_json(transcripts.assess_transcript(self._workspace.gateway, said, objectives)[0])

    def scenarios(self) -> list[dict[str, Any]]:
        """The approved library, each as its file has it."""
        return [scenario.as_file() for scenario in browsing.approved(self._workspace)]

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
