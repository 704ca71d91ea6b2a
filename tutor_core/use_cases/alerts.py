"""Tells a school about a concern, by webhook or e-mail. The message has no learner's name or words."""

import smtplib
import ssl
from collections.abc import Callable
from contextlib import suppress
from email.message import EmailMessage
from urllib.parse import unquote

import httpx2

from tutor_core.errors import RehearseError
from tutor_core.learner.concern import Concern
from tutor_core.learner.profile import Learner
from tutor_core.llm.endpoint import is_loopback
from tutor_core.records import NOBODY
from tutor_core.school.classes import SchoolClass
from tutor_core.settings import Settings
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.workspace import Workspace

_TEXT = "A learner wrote something in Rehearse that may need an adult today. Sign in to read it."
_SECONDS = 10


def send_waiting(workspace: Workspace) -> None:
    """Sends each alert that has not gone out yet. One that fails is sent on a later call."""
    settings, failure = workspace.settings, None
    ways: dict[str, Callable[[Settings, str], None]] = {"webhook": _post} if settings.alert_webhook else {}
    ways |= {"e-mail": _mail} if settings.alert_smtp else {}
    for way, send in ways.items():
        with workspace.store.exclusive("alerts"):  # Another server may be sending the same ones.
            try:
                for concern in workspace.store.find(Concern):
                    if concern.urgent and not concern.seen_by and way not in concern.alerted:
                        send(settings, _class_name(workspace, concern))
                        _mark_sent(workspace, concern, way)
            except (OSError, httpx2.HTTPError) as error:  # Its own message could quote the secret address.
                failure = RehearseError(f"The alert by {way} could not be sent ({type(error).__name__}).")
    if failure:
        raise failure


def _mark_sent(workspace: Workspace, concern: Concern, way: str) -> None:
    with suppress(NotFound):  # The learner was erased just now.
        workspace.store.update(
            Concern,
            concern.owner,
            concern.id,
            lambda one: one.model_copy(update={"alerted": (*one.alerted, way)}),
        )


def _class_name(workspace: Workspace, concern: Concern) -> str:
    ids = [one.class_id for one in workspace.store.find(Learner, concern.owner) if one.class_id]
    return next((found.name for one in ids for found in workspace.store.find(SchoolClass, NOBODY, one)), "")


def _post(settings: Settings, class_name: str) -> None:
    assert settings.alert_webhook
    address = str(settings.alert_webhook.get_secret_value())
    httpx2.post(address, json={"text": _TEXT, "class": class_name}, timeout=_SECONDS).raise_for_status()


def _mail(settings: Settings, class_name: str) -> None:
    assert settings.alert_smtp
    url, message, tls = settings.alert_smtp.get_secret_value(), EmailMessage(), ssl.create_default_context()
    host, user = url.host or "", unquote(url.username or "")
    message["Subject"], message["To"] = "Rehearse: a learner may need help", settings.alert_to
    message["From"] = user if "@" in user else settings.alert_to
    message.set_content(_TEXT + (f"\n\nClass: {class_name}" if class_name else ""))
    if url.scheme == "smtps":
        server: smtplib.SMTP = smtplib.SMTP_SSL(host, url.port or 465, timeout=_SECONDS, context=tls)
    else:
        server = smtplib.SMTP(host, url.port or 587, timeout=_SECONDS)
    with server:
        if url.scheme == "smtp" and user and not is_loopback(host):
            server.starttls(context=tls)  # A password never crosses the network in the clear.
        if user:
            server.login(user, unquote(url.password or ""))
        server.send_message(message)
