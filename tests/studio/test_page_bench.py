"""The benchmark's stand-in for a browser follows Streamlit's protocol, which may change under it."""

import pytest

from studio.bench import pages


@pytest.mark.needs_models
def test_tabs_sign_in_send_a_line_each_and_get_their_replies(monkeypatch):
    monkeypatch.setattr(pages, "_WITHIN", 60)
    found = pages.learners_per_core([3], every=0.1)
    assert (found["learners_per_core"], found["turns_lost"]) == (3, 0)
