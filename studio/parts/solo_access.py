"""Solo mode has no sign-in, so it serves this machine and nothing else."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from tutor_core.llm.endpoint import is_loopback

_FORWARDING = (
    "forwarded",
    "x-forwarded-",
    "x-real-ip",
    "x-original-",
    "via",
    "cf-connecting-ip",
    "true-client-ip",
)
_ADVICE = (
    " Solo mode has no sign-in, so it opens only on the computer that runs it. Start it with the command "
    "rehearse, and open http://127.0.0.1:8501 there. To serve other people, set REHEARSE_MODE to school or demo."
)


def refusal(address: str | None, headers: Mapping[str, str]) -> str | None:
    """Why the studio must not open, if it must not."""
    sent = {name.lower(): value for name, value in headers.items()}
    if not is_loopback(address or ""):
        return f"Rehearse is listening to the network.{_ADVICE}"
    if any(name.startswith(_FORWARDING) for name in sent):
        return f"This request came through a proxy.{_ADVICE}"
    # With no headers at all there is no browser: the script is being run in process.
    if sent and not is_loopback(_hostname(sent.get("host", ""))):
        return f"This address is not the computer's own.{_ADVICE}"
    return None


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
