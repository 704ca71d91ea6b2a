"""A teacher's source material, as it is saved."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tutor_core.errors import RehearseError
from tutor_core.scenario.source_file import read_source

TEXT = "Unit 4. At the market."


def named(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(f"/{one}") if isinstance(one, str) else one
            for key, one in entries.items()
        }
    )


def pdf(*pages):
    writer, file = PdfWriter(), BytesIO()
    for text in pages:
        page, content = writer.add_blank_page(300, 100), DecodedStreamObject()
        content.set_data(f"BT /F1 12 Tf 10 50 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = named(
            Font=named(F1=named(Type="Font", Subtype="Type1", BaseFont="Helvetica"))
        )
        page.replace_contents(content)
    writer.write(file)
    return file.getvalue()


def docx(heading, cell):
    paragraphs = [f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in (heading, cell)]
    body = f"{paragraphs[0]}<w:tbl><w:tr><w:tc>{paragraphs[1]}</w:tc></w:tr></w:tbl>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        )
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (pdf("Unit 4.", "At the market."), "page.PDF"),
        (docx("Unit 4.", "At the market."), "page.docx"),
        ("Unit 4.\r\nAt the market.\r\n".encode("utf-8-sig"), "page.txt"),
    ],
    ids=["pdf", "docx", "text"],
)
def test_each_kind_of_file_gives_the_same_text(content, name):
    assert read_source(content, name) == TEXT


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (pdf(""), "scan.pdf", "If it is a scan"),
        (pdf(*"a" * 21), "book.pdf", "20 pages"),
        (b"not a zip", "page.docx", "cannot be read"),
        (TEXT.encode("utf-16"), "page.txt", "UTF-8"),
        (b"word " * 5000, "page.txt", "20,000 characters"),
    ],
    ids=["scan", "long", "broken", "utf-16", "wordy"],
)
def test_a_file_that_cannot_be_used_names_its_cause(content, name, cause):
    with pytest.raises(RehearseError, match=cause):
        read_source(content, name)
