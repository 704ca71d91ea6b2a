"""The ways in which a model call fails."""

from tutor_core.errors import RehearseError


class ModelFailure(RehearseError):
    def __init__(self, message: str, provider_says: str = "") -> None:
        super().__init__(message)
        self.detail = f"The provider says: {provider_says}" if provider_says else ""


class ModelSetupError(ModelFailure):
    """A wrong key or model name, an empty account or no model: trying again will not help, so nothing hides it."""


class ModelOutage(ModelFailure):
    """No usable answer this time. Trying again later may work."""


class EmptyAnswer(ModelOutage):
    pass


class InvalidAnswer(ModelOutage):
    """The answer does not have the shape that was asked for."""

    def __init__(self, model: str, answer: str, problem: str) -> None:
        super().__init__(f"{model} did not give a usable answer ({problem}).")
        self.answer, self.problem = answer, problem


class TimedOut(ModelOutage):
    pass
