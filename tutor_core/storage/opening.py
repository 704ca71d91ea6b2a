"""Chooses the back end."""

from tutor_core.settings import Settings
from tutor_core.storage.store import Store, Unavailable
from tutor_core.storage.tiny import TinyStore


def open_store(settings: Settings) -> Store:
    """Opens the PostgreSQL store if a database URL is set, or else the files in the data folder."""
    if not settings.database_url:
        return TinyStore(settings.home / "data")
    try:
        from tutor_core.storage.postgres import PostgresStore
    except ImportError:
        raise Unavailable(
            "REHEARSE_DATABASE_URL is set, but PostgreSQL's driver is not installed. "
            "In Rehearse's folder, run: pip install '.[postgres]'"
        ) from None
    return PostgresStore(settings.database_url.get_secret_value().strip())
