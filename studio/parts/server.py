"""What one studio process shares among all its visitors."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache, partial

import streamlit as st
from prometheus_client import CollectorRegistry, start_http_server

from tutor_core.errors import RehearseError
from tutor_core.settings import Settings, load_settings
from tutor_core.use_cases.admin import metrics
from tutor_core.use_cases.admin.demo_sandboxes import Sandboxes
from tutor_core.use_cases.classes import privacy, sign_in
from tutor_core.use_cases.workspace import Workspace

_HOUR = 3600


@st.cache_resource(show_spinner=False, on_release=lambda opened: opened.close())
def shared() -> Workspace:
    """It allows everything, so pages get it only through `session.workspace`."""
    keep_house(settings := load_settings())
    opened = Workspace(settings)
    opened.prepare()
    return opened


@st.cache_resource(show_spinner=False)
def sandboxes() -> Sandboxes:
    opened = Sandboxes(shared())
    _hourly(opened.sweep)
    return opened


@cache
def keep_house(settings: Settings) -> None:
    """Once a process, and before any visitor where the command starts it."""
    workspace = Workspace(settings)
    if settings.mode == "school" and (code := sign_in.issue_setup_code(workspace)):
        print(f"\n  Open the studio and make the admin account with this one-time code: {code}\n", flush=True)
    if port := settings.metrics_port:
        registry = CollectorRegistry()
        registry.register(metrics.Metrics(workspace))
        try:
            start_http_server(port, settings.metrics_host, registry)
        except OSError as error:
            raise RehearseError(
                f"Could not offer metrics on port {port}: {error.strerror}. Change REHEARSE_METRICS_PORT."
            ) from None
    _hourly(partial(privacy.expire, workspace))


def _hourly(remove_old_data: Callable[[], object]) -> None:
    def work() -> None:
        while True:
            try:
                remove_old_data()
            except RehearseError as error:
                logging.getLogger(__name__).warning("Old data was not removed: %s", error)
            time.sleep(_HOUR)

    threading.Thread(target=work, daemon=True).start()
