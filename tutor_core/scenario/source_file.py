"""Reads the text of a teacher's source material: a PDF, a Word file or plain text."""

from io import BytesIO
from pathlib import PurePath
from zipfile import ZipFile

import mammoth
from pypdf import PdfReader

from tutor_core.errors import RehearseError
from tutor_core.scenario.draft import MAX_SOURCE

MAX_BYTES, _MAX_UNZIPPED, _MAX_PAGES = 10_000_000, 50_000_000, 20


def read_source(content: bytes, name: str) -> str:
    """The file's text. Raises an error that names the cause if there is none, or too much."""
    if len(content) > MAX_BYTES:
        raise RehearseError(f"{name} is larger than 10 MB. Keep only the pages for this lesson.")
    read = {".pdf": _pdf, ".docx": _docx}.get(PurePath(name).suffix.lower(), _text)
    try:
        text = " ".join(read(content, name).split())
    except RehearseError:
        raise
    except Exception as error:  # Both libraries let through whatever their parsers raise.
        raise RehearseError(f"{name} cannot be read ({error}). Save it again, or paste its text.") from None
    if not any(map(str.isalpha, text)):
        raise RehearseError(
            f"{name} has no text. If it is a scan or a photo, type or paste its words instead."
        )
    if len(text) > MAX_SOURCE:
        raise RehearseError(
            f"{name} has more than {MAX_SOURCE:,} characters. Keep only the part for this lesson."
        )
    return text


def _pdf(content: bytes, name: str) -> str:
    pages = PdfReader(BytesIO(content)).pages
    if len(pages) > _MAX_PAGES:
        raise RehearseError(f"{name} has more than {_MAX_PAGES} pages. Keep only those for this lesson.")
    return "\n".join(page.extract_text() for page in pages)


def _docx(content: bytes, name: str) -> str:
    if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > _MAX_UNZIPPED:
        raise RehearseError(f"{name} unpacks to more than 50 MB. Keep only the pages for this lesson.")
    return str(mammoth.extract_raw_text(BytesIO(content)).value)


def _text(content: bytes, name: str) -> str:
    refusal = RehearseError(f"{name} is not a PDF, a .docx file or UTF-8 text. Save it as one of those.")
    if b"\x00" in content:
        raise refusal
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise refusal from None
