"""Has the configured model mark the sample class afresh: `python -m tutor_core.evaluation.mark_sample`."""

from datetime import UTC, datetime

from tutor_core.school import sample
from tutor_core.settings import load_settings
from tutor_core.storage.files import write_atomically
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace


def main() -> None:
    """Assesses every sample attempt in a temporary store, and rewrites the sample's reports file."""
    lines = []
    with Workspace(load_settings()) as home, home.with_temporary_store() as workspace:
        for number, talks in enumerate([*(person.talks for person in sample.people()), [sample.tour()]]):
            for talk in talks:
                workspace.store.put(
                    attempt := talk.attempt(f"sample-{number}", datetime(2026, 1, 5, tzinfo=UTC))
                )
                building.finish(workspace, attempt)
                lines.append(building.report_on(workspace, attempt).model_dump_json(exclude={"id", "owner"}))
            print(f"Marked {len(lines)} talks.", flush=True)
    write_atomically(sample.REPORTS, "".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
