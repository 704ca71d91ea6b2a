import csv
from io import BytesIO, StringIO

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import labels
from tutor_core.school.roster_file import Entry, read_file, read_text
from tutor_core.use_cases.classes import rosters

EXCEL = "\ufeffClass 7B, autumn;;\r\n;;\r\nNo.;NAME;Level\r\n1;Li Wei;a2\r\n;;\r\n2;José Núñez;\r\n3;Li Wei;B1\r\n\r\n"


def workbook(*sheets):
    book, file = openpyxl.Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_csv_saved_by_excel_imports_everyone_and_keeps_two_of_one_name_apart(school):
    made = rosters.create(school.tess, "8A")
    codes = rosters.enrol(school.tess, made.id, read_file(EXCEL.encode(), "7B.CSV"))
    members = rosters.members(school.tess, made.id)
    assert [*labels(members).values()] == ["Li Wei (1)", "José Núñez", "Li Wei (2)"]
    assert [one.stated_level for one in members] == ["A2", None, "B1"]
    assert len({codes[one.id] for one in members}) == 3

    again = [*read_file(EXCEL.encode(), "7B.csv"), Entry(name="li  wei"), Entry(name="Dev")]
    assert len(rosters.enrol(school.tess, made.id, again)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nBo Chen",
        "  Ann\u00a0Lee \r\n\r\n\u200bBo   Chen\r",
        "1. Ann Lee\n2) Bo Chen",
        "• Ann Lee\n- Bo Chen\n---",
        "1\tAnn Lee\n2\tBo Chen",
        "Students\nAutumn term\nName\nAnn Lee\nBo Chen",
        "Name\nAnn Lee\nName\nBo Chen\nTotal: 2",
        "sep=;\nID;Student name (English)\n7;Ann Lee\n8;Bo Chen",
        "Student,Full name,E-mail\n1001,Ann Lee,a@example.com\n1002,Bo Chen,",
        "Surname,First name\nLee,Ann\nChen,Bo",
        "Name\tLast_name\nAnn\tLee\nBo\tChen",
        "Pupil\nAnn Lee\nBo Chen",
        "序号,姓名\n1,Ann Lee\n2,Bo Chen\n合计,",
    ],
)
def test_lists_as_people_paste_and_save_them(text):
    assert [entry.name for entry in read_text(text)] == ["Ann Lee", "Bo Chen"]


def test_odd_names_are_kept():
    found = read_text('Name\nLee, Ann\n=1+1\n张伟\n🐱\nCount Basie\nJose\u0301\n"Bo ""B"" Chen"')
    assert [one.name for one in found] == [
        "Lee, Ann",
        "=1+1",
        "张伟",
        "🐱",
        "Count Basie",
        "José",
        'Bo "B" Chen',
    ]


def test_levels_and_first_languages_as_teachers_write_them():
    found = read_text("Name,CEFR,L1\nA,b1+,Mandarin\nB,C2,Spanish\nC,Beginner,中文\nD,n/a,")
    assert [(one.stated_level, one.first_language) for one in found] == [
        ("B1", "zh"),
        ("C1", None),
        ("A2", "zh"),
        (None, None),
    ]


def test_a_workbook_is_read_from_the_sheet_that_has_names():
    rows = [["Class 7B"], [], [None, "No.", "Name"], [None, 1, "张伟"], [], [None, 2, 1042]]
    assert [one.name for one in read_file(workbook([["Notes"]], rows), "7b.XLSX")] == ["张伟", "1042"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("Name\nJosé".encode("cp1252"), "a.csv", "CSV UTF-8"),
        ("Name\nAnn".encode("utf-16-le"), "a.txt", "CSV UTF-8"),
        (b"Ann,Lee\nBo,Chen", "a.csv", "Which column"),
        (b"Name,Level\nAnn,A1\nBo,Year 7", "a.csv", "Row 3: “Year 7” is not a level"),
        (b'Name\n"Ann\nBo\nChen', "a.csv", "Row 2.*quote"),
        (b"Name\n" + b"x" * 201, "a.csv", "Row 2: name"),
        (b"Name\n\n", "a.csv", "0 names"),
        (b"Ann\n" * 201, "a.csv", "201 names"),
        (b"x" * 1_000_001, "a.csv", "1 MB"),
        (b"Name\nAnn", "a.xlsx", "Save it again"),
        (workbook([["Name"], ["Ann"]], [["Name"], ["Bo"]]), "a.xlsx", "several sheets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_list_that_cannot_be_trusted_is_refused_with_its_cause(content, name, cause):
    with pytest.raises(RehearseError, match=cause):
        read_file(content, name)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.from_regex(r"[BÉ张]x[a-z,;'\"]{0,4}( [A-Z]o)?", fullmatch=True), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_any_names_survive_any_csv_dialect(names, separator, quoting, titled):
    rows = [["Class 7B", ""]] * titled + [["No.", "Name"], *enumerate(names, 1)]
    csv.writer(file := StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    assert [one.name for one in read_file(file.getvalue().encode("utf-8-sig"), "a.csv")] == names
