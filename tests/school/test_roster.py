import csv
from io import BytesIO, StringIO

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import labels
from tutor_core.school import roster
from tutor_core.school.roster import Entry
from tutor_core.use_cases.classes import enrolment, rosters

EXCEL = "\ufeffClass 7B, autumn;;\r\n;;\r\nNo.;NAME;Level\r\n1;Li Wei;a2\r\n;;\r\n2;José Núñez;\r\n3;Li Wei;B1\r\n\r\n"


def read_file(content, name):
    return roster.roster_of(roster.read_file(content, name)).entries


def read_text(text):
    return roster.roster_of(roster.read_text(text)).entries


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
    codes = enrolment.enrol(school.tess, made.id, read_file(EXCEL.encode(), "7B.CSV"))
    members = rosters.members(school.tess, made.id)
    assert [*labels(members).values()] == ["Li Wei (1)", "José Núñez", "Li Wei (2)"]
    assert [one.stated_level for one in members] == ["A2", None, "B1"]
    assert len({codes[one.id] for one in members}) == 3

    again = [*read_file(EXCEL.encode(), "7B.csv"), Entry(name="li  wei"), Entry(name="Dev")]
    assert len(enrolment.enrol(school.tess, made.id, again)) == 2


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
        "Lee, Ann\nChen, Bo",
        "Name\nLee, Ann\nBo Chen",
        "Class 7C register\nAnn Lee\nBo Chen",
        "七年级二班名单\n\nAnn Lee\nBo Chen\n共2人",
        "Name,First name\nLee,Ann\nChen,Bo",
        "Name,First name\nAnn Lee,Ann\nBo Chen,Bo",
        "Student,Preferred name\nAnnabel Lee,Ann Lee\nBo Chen,",
        "Nº;Apellido(s);Nombre\n1;Lee;Ann\n2;Chen;Bo\nTotal alumnos;2;",
        'Apellidos y nombre\n"Lee, Ann"\n"Chen, Bo"',
        "1001,Ann Lee,A2,ann@example.com\n1002,Bo Chen,B1,bo@example.com",
        "Ann Lee, 7B\nBo Chen, 7B",
        "Ann Lee, Bo Chen",
        "1.Ann Lee <ann@example.com>\nGroup B\n20240102 Bo Chen\nPage 1 of 1",
        "姓名，学号\nAnn Lee，1001\nBo Chen，1002",
    ],
)
def test_lists_as_people_paste_and_save_them(text):
    assert [entry.name for entry in read_text(text)] == ["Ann Lee", "Bo Chen"]


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (101)
,,,,,Manual Posting
"    Points Possible",,,,,10.00
"Lee, Ann",51,S-0071,alee,7B,9
"Chen, Bo",52,S-0072,bchen,7B,
"Student, Test",99,,a1b2,7B,"""
MOODLE = """First name,Last name,ID number,Institution,Department,Email address,Course total (Real)
Ann,Lee,S-0071,,,ann@example.com,81
Bo,Chen,S-0072,,,bo@example.com,-"""
CLASSROOM = """Last Name,First Name,Email Address,Essay
Date,,,3-Mar
Points,,,100
Lee,Ann,ann@example.com,90
Chen,Bo,bo@example.com,"""


@pytest.mark.parametrize(
    ("export", "ids", "left_out"),
    [(CANVAS, ["S-0071", "S-0072"], 3), (MOODLE, ["S-0071", "S-0072"], 0), (CLASSROOM, ["", ""], 2)],
    ids=["canvas", "moodle", "classroom"],
)
def test_a_school_systems_export_gives_its_people_and_says_what_is_left_out(export, ids, left_out):
    found = roster.roster_of(roster.read_text(export))
    assert [(one.name, one.student_id) for one in found.entries] == [
        *zip(["Ann Lee", "Bo Chen"], ids, strict=True)
    ]
    assert len(found.left_out) == left_out


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Smith, John\nChild, Julia\nKing, Jr., Martin", ["John Smith", "Julia Child", "Martin King Jr."]),
        ("Ploy\nFirst\nNew", ["Ploy", "First", "New"]),
        ("Name,Surname\nOliver,Li\nChris,Null", ["Oliver Li", "Chris Null"]),
        ("Last Name,First Name,Email\nDate,Rohan,r@example.com", ["Rohan Date"]),
        ("班超、王　芳", ["班超", "王芳"]),
    ],
)
def test_a_name_that_looks_like_something_else_is_enrolled_whole(text, names):
    assert [one.name for one in read_text(text)] == names


def test_names_keep_the_order_of_their_language():
    assert [(one.name, one.student_id) for one in read_text("学号,姓,名\n0071,张,伟")] == [("张伟", "0071")]
    assert (
        read_text("Apellido paterno;Apellido materno;Nombre\nGarcía;López;Ana")[0].name == "Ana García López"
    )


def test_an_odd_level_gets_a_note_and_a_row_with_no_name_is_named():
    found = roster.roster_of(roster.read_text("Name,Student ID,Level\nAnn,71,A2/B1\n,72,A1\nBo,73,B1"))
    assert [(one.name, one.stated_level) for one in found.entries] == [("Ann", None), ("Bo", "B1")]
    assert "Row 2: “A2/B1”" in found.notes[0] and "Row 3 has no name: “72, A1”" in found.left_out


def test_the_teacher_can_choose_the_columns():
    table = roster.read_text("Lee,Ann\nChen,Bo")
    assert [one.name for one in roster.roster_of(table, {"first": (1,), "last": (0,)}).entries] == [
        "Ann Lee",
        "Bo Chen",
    ]


def test_a_workbook_is_read_to_its_end_without_its_total():
    rows = [["No.", "Name"], [1, "Ann"], *[[]] * 6000, [2, "Bo"], ["Total", 2]]
    assert [one.name for one in read_file(workbook(rows), "a.xlsx")] == ["Ann", "Bo"]


def test_odd_names_are_kept():
    found = read_text('Name\nLee, Ann\n=1+1\n张伟\n🐱\nCount Basie\nJose\u0301\n"Bo ""B"" Chen"')
    assert [one.name for one in found] == [
        "Ann Lee",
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
        (workbook([["Name"], *[["-"]] * 5000, ["Ann"]]), "a.xlsx", "5,000 rows"),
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
    st.lists(st.from_regex(r"[BÉ张]x[a-z;'\"]{0,4}( [A-Z]o)?", fullmatch=True), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_any_names_survive_any_csv_dialect(names, separator, quoting, titled):
    rows = [["Class 7B", ""]] * titled + [["No.", "Name"], *enumerate(names, 1)]
    csv.writer(file := StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    assert [one.name for one in read_file(file.getvalue().encode("utf-8-sig"), "a.csv")] == names
