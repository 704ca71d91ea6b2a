"""The ways in which a model call fails."""

from tutor_core.errors import RehearseError


class ModelSetupError(RehearseError):
    """A wrong key, a wrong model name or no model: trying again will not help, so nothing may hide it."""


class ModelOutage(RehearseError):
    """No usable answer this time. Trying again later may work."""


class EmptyAnswer(ModelOutage):
    pass


class TimedOut(ModelOutage):
    pass
