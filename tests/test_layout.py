"""Rules of the layout that import-linter cannot see."""

import ast
from collections import Counter

from tutor_core.settings import CHECKOUT


def sources(*folders):
    return [path for folder in folders for path in (CHECKOUT / folder).rglob("*.py")]


def uses(paths, wanted):
    return [
        f"{path.name}:{node.lineno}"
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and wanted(ast.unparse(node))
    ]


def test_pages_and_commands_reach_records_only_through_use_cases():
    inside = tuple(f"workspace.{part}" for part in ("library", "jobs", "store", "meter"))
    assert uses(sources("studio", "pages"), lambda name: name.endswith(inside)) == []


def test_every_fragment_checks_access():
    others = [path for path in sources("studio", "pages") if path.name != "callbacks.py"]
    assert uses(others, lambda name: name == "st.fragment") == []


def test_no_file_name_is_used_three_times_in_the_core():
    names = Counter(path.name for path in sources("tutor_core") if path.name != "__init__.py")
    assert [name for name, count in names.items() if count > 2] == []
