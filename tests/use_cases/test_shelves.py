"""Servers that share a database share its drafts and its library."""

import json
from contextlib import ExitStack

import pytest

from tests.postgres import sql
from tests.samples import SHOP, shop
from tests.storage.schools import SAMPLE
from tutor_core.settings import Settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.admin import backup
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.workspace import Workspace


@pytest.fixture
def servers(database, tmp_path):
    with ExitStack() as stack:
        homes = (tmp_path / name for name in ("first", "second"))
        yield [stack.enter_context(Workspace(Settings(home=one, database_url=database))) for one in homes]


@pytest.mark.needs_models
def test_a_draft_from_one_server_is_approved_on_the_other(servers):
    first, second = servers
    (stale,) = drafting.import_scenarios(first, [shop()], "Ms Li")
    edited = review.edit(second, second.library.draft("wet_coat"), shop(title="A coat 外套"))
    with pytest.raises(review.Conflict):
        review.approve(first, stale, "Ms Li", "Fine.")
    review.approve(second, edited, "Mr Wu", "Fine.")
    assert (first.library.get("wet_coat").title, first.library.drafts()) == ("A coat 外套", [])
    assert first.library.free_id("wet_coat") == "wet_coat_2"
    assert not any(server.settings.home.exists() for server in servers)


@pytest.mark.needs_models
def test_a_file_in_the_folder_is_pointed_out_until_it_is_imported(servers):
    first, _ = servers
    (first.settings.home / "scenarios").mkdir(parents=True)
    (first.settings.home / "scenarios/coat.json").write_text(json.dumps(SHOP))
    assert "wet_coat" not in first.library.published()
    assert [problem.split()[0] for problem in first.library.problems()] == ["scenarios/coat.json"]
    drafting.import_scenarios(first, [shop()], "Ms Li")
    assert first.library.problems() == []


def test_an_erased_learner_is_in_no_row(servers, database):
    first, second = servers
    backup.restore(first, SAMPLE / "backup.zip")
    ana = learners.named(second, "Sample Ana")
    naming = "SELECT DISTINCT collection FROM rehearse_records r WHERE strpos(r::text, %s) > 0"
    assert ("shelved",) in sql(database, naming, ana.id)
    privacy.erase(second, ana)
    assert sql(database, naming, ana.id) == []
