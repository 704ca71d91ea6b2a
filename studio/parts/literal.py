"""Draws text from people and models exactly as it was typed.

Streamlit's own labels and messages are Markdown, which changes such text and fetches the images in it.
"""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Literal, NamedTuple

import streamlit as st

from studio.parts.language import _, retold
from tutor_core.assessment.corrections import Correction, Place
from tutor_core.errors import RehearseError
from tutor_core.use_cases.concerns import NeedsCare


def text(body: str, style: Literal["", "quiet", "quote", "big"] = "") -> None:
    st.html(f'<p class="r {style}">{escape(body)}</p>')


def heading(body: str, level: Literal[1, 2] = 2) -> None:
    st.html(f'<h{level} class="r">{escape(body)}</h{level}>')


def labelled(label: str, body: str, aside: str | None = None) -> None:
    st.html(f'<p class="r"><b>{escape(label)}</b> {escape(body)}{_aside(aside)}</p>')


def notice(body: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    st.html(f'<p class="r notice {kind}" role="{"status" if kind == "info" else "alert"}">{escape(body)}</p>')


def tags(labels: Iterable[str | None]) -> None:
    spans = "".join(f'<span class="tag">{escape(label)}</span>' for label in labels if label)
    st.html(f'<p class="r">{spans}</p>')


def bullets(items: Iterable[str]) -> None:
    st.html(f'<ul class="r">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ul>')


def goals(items: Iterable[tuple[str, bool, str | None]]) -> None:
    """Each is its text, whether it is met, and a smaller line to go under it."""
    marks = {True: _("Done"), False: _("To do")}
    rows = "".join(
        f'<li class="{"met" if met else "open"}">'
        f'<span class="mark" role="img" aria-label="{escape(marks[met])}">'
        f"{'✓' if met else ''}</span><span>{escape(goal)}{_aside(aside)}</span></li>"
        for goal, met, aside in items
    )
    st.html(f'<ul class="r goals">{rows}</ul>')


def figures(items: Iterable[tuple[str, str, str | None]]) -> None:
    """Each is a label, a value, and a note that also makes it stand out."""
    cells = "".join(
        f'<div class="figure{" changed" if note else ""}"><span class="quiet">{escape(name)}</span>'
        f'<b>{escape(value)}</b><span class="quiet">{escape(note or "")}</span></div>'
        for name, value, note in items
    )
    if cells:
        st.html(f'<div class="r figures" role="status">{cells}</div>')


def label(body: str) -> str:
    """For a widget's label, which can only be Markdown. An unseen joiner stops emoji codes and bare links."""
    return re.sub(
        r"[!-/:-@\[-`{-~]",
        lambda mark: f"\\{mark[0]}" + "\u2060" * (mark[0] in ":.@-<>"),
        " ".join(body.split()),
    )


class Bubble(NamedTuple):
    speaker: str
    body: str
    style: Literal["", "own", "waiting", "narrator"] = ""
    aside: str | None = None


def bubble(
    speaker: str, body: str, style: Literal["", "own", "waiting", "narrator"] = "", aside: str | None = None
) -> None:
    bubbles([Bubble(speaker, body, style, aside)])


def bubbles(said: Iterable[Bubble]) -> None:
    """As one element, since each element costs the server about as much as a hundred lines."""
    parts = [
        f'<div class="bubble {style}"><div class="who">{escape(speaker)}</div>'
        f'<p class="r" lang="en">{escape(body)}{_aside(aside)}</p></div>'
        for speaker, body, style, aside in said
    ]
    if parts:
        st.html("".join(parts))


def corrected(line: str, corrections: Sequence[Correction], unfixed: Sequence[Place] = ()) -> None:
    """The line with its fixes, and a wavy line under wrong words that have none."""
    marks = [(one.start, one.end, _marked(one.quote, one.fix)) for one in corrections]
    marks += [(one.start, one.end, f'<u class="unfixed">{escape(one.quote)}</u>') for one in unfixed]
    parts, done = [], 0
    for start, end, html in sorted(marks):
        if start >= done:
            parts += [escape(line[done:start]), html]
            done = end
    st.html(f'<p class="r">{"".join(parts)}{escape(line[done:])}</p>')


def difference(label: str, before: str, after: str) -> None:
    st.html(f'<p class="r">{f"<b>{escape(label)}</b><br>" if label else ""}{_marked(before, after)}</p>')


def row(key: str, title: str, aside: str | None, action: str, primary: bool = False) -> bool:
    """A line of a list, with one button. True when that is pressed."""
    with st.container(
        border=True, horizontal=True, wrap=False, vertical_alignment="center", key=f"row_{key}"
    ):
        labelled(title, "", aside)
        return st.button(action, key=key, type="primary" if primary else "secondary")


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except NeedsCare as kind_word:
        notice(retold(str(kind_word)))
    except RehearseError as error:
        notice(retold(str(error)), "error")


def _marked(before: str, after: str) -> str:
    old, new = (re.findall(r"\s+|\S+", side) for side in (before, after))
    html = ""
    for change, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = escape("".join(old[i:j])), escape("".join(new[k:m]))
        if change == "equal":
            html += gone
        else:
            html += " ".join(f"<{tag}>{part}</{tag}>" for tag, part in (("del", gone), ("ins", come)) if part)
    return html


def _aside(aside: str | None) -> str:
    return f'<br><span class="quiet">{escape(aside)}</span>' if aside else ""
