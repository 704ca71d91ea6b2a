import pytest

from studio.api import Rehearse, RehearseError
from tests.samples import LONG_LINES


@pytest.mark.needs_models
def test_it_checks_assesses_and_lists_and_stores_nothing(home):
    with Rehearse() as rehearse:
        (error,) = rehearse.check("I has an appointment.")
        report = rehearse.assess([("Learner", line) for line in LONG_LINES], ["Describe your coat"])
        assert "lost_bag" in [scenario["id"] for scenario in rehearse.scenarios()]
        with pytest.raises(RehearseError, match="2,000"):
            rehearse.check("a" * 2001)
    assert (error["quote"], error["fix"], error["skill"]) == ("has", "have", "agreement")
    assert report["cefr"] and report["objectives"][0]["met"]
    assert not [*home.rglob("*.json")]
