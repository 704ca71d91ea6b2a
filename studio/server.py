"""What one studio process shares among all its visitors."""

import logging
import threading
import time
from functools import cache

import streamlit as st

from tutor_core import privacy, signing_in
from tutor_core.errors import RehearseError
from tutor_core.settings import Settings, load_settings
from tutor_core.workspace import Workspace

_HOUR = 3600


@st.cache_resource(show_spinner=False, on_release=lambda opened: opened.close())
def shared() -> Workspace:
    """It allows everything, so pages get it only through `session.workspace`."""
    opened = Workspace(load_settings())
    opened.prepare()
    keep_house(opened.settings)
    return opened


@cache
def keep_house(settings: Settings) -> None:
    """Once a process, and before any visitor where the command starts it."""
    workspace = Workspace(settings)
    if settings.mode == "school" and (code := signing_in.issue_setup_code(workspace)):
        print(f"\n  Open the studio and make the admin account with this one-time code: {code}\n", flush=True)
    threading.Thread(target=_expire_hourly, args=(workspace,), daemon=True).start()


def _expire_hourly(workspace: Workspace) -> None:
    while True:
        try:
            privacy.expire(workspace)
        except RehearseError as error:
            logging.getLogger(__name__).warning("Old transcripts were not expired: %s", error)
        time.sleep(_HOUR)
