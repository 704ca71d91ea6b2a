from pathlib import Path

from tutor_core.storage.files import write_atomically


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_still_replaced(home, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 2

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held)
    write_atomically(home / "note.txt", "whole")
    assert [(path.name, path.read_text()) for path in home.iterdir()] == [("note.txt", "whole")]
