"""Chooses the back end."""

from tutor_core.settings import Settings
from tutor_core.storage.store import Store
from tutor_core.storage.tiny import TinyStore


def open_store(settings: Settings) -> Store:
    return TinyStore(settings.home / "data")
