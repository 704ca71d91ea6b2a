import pytest


@pytest.fixture(autouse=True)
def on_both_back_ends(url):
    """A school may be on either."""
