"""What one studio process shares among all its visitors."""

from pathlib import Path

import streamlit as st
from prometheus_client import CollectorRegistry, start_http_server

from tutor_core.errors import RehearseError
from tutor_core.settings import CHECKOUT, load_settings
from tutor_core.use_cases.admin import housekeeping, metrics
from tutor_core.use_cases.admin.demo_sandboxes import Sandboxes
from tutor_core.use_cases.admin.migrations import open_workspace
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.workspace import Workspace

PAGES = CHECKOUT / "pages" if CHECKOUT else Path(__file__).parent.parent / "_pages"


@st.cache_resource(show_spinner=False, on_release=lambda opened: opened.close())
def shared() -> Workspace:
    """The process's one workspace. It allows everything, so pages get it only through `session.workspace`."""
    opened = open_workspace(load_settings())
    keep_house(opened)
    opened.prepare()
    return opened


@st.cache_resource(show_spinner=False)
def sandboxes() -> Sandboxes:
    opened = Sandboxes(shared())
    housekeeping.repeat(shared(), housekeeping.HOUR, opened.sweep)
    return opened


def keep_house(workspace: Workspace) -> None:
    """Prints a new school's setup code, offers the metrics, and starts the work that needs no open page."""
    settings = workspace.settings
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
    housekeeping.start(workspace)
