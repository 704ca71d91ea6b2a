"""`bench`."""

import sys

import click

from studio.bench import pages
from studio.cli.terminal import json_option, note, tell
from tutor_core.evaluation.bench import local, school, spoken_turn
from tutor_core.evaluation.bench.script import scratch
from tutor_core.settings import load_settings
from tutor_core.use_cases.conversations import voice

PARTS = ("class", "data", "pages", "local", "voice")


@click.command()
@click.option("--only", "parts", multiple=True, type=click.Choice(PARTS), help="Default: every part.")
@json_option
def bench(parts: tuple[str, ...], as_json: bool) -> None:
    """Measure speed on this computer. It takes up to half an hour, and is best run on an idle one."""
    measured, parts = [], parts or PARTS
    if "class" in parts:
        note(f"A class of {school.CLASS_SIZE} at once…")
        measured.append(school.whole_class())
    if "data" in parts:
        note("1,000 stored attempts, and 10,000…")
        measured.append(school.more_data())
    if "pages" in parts:
        note("Real pages: a growing crowd on one core, a school ten times as large, and a long conversation…")
        measured += [pages.learners_per_core(), pages.page_at_10x_school(), pages.last_turn_vs_first()]
    with scratch(**load_settings().model_dump(include={"local_model", "whisper_model"})) as workspace:
        if "local" in parts:
            note("The local model, which is downloaded first if need be…")
            measured.append(local.measure(workspace))
        if "voice" in parts and all(part.works for part in voice.status(workspace)):
            note("A spoken turn…")
            measured.append({"first_sound_vs_bare": spoken_turn.measure(workspace).first_sound_vs_bare})
        elif "voice" in parts:
            note("Voice is not installed, so it was not measured.")
    figures = {name: round(value, 3) for part in measured for name, value in part.items()}
    figures["turns_lost"] = sum(part.get("turns_lost", 0) for part in measured)
    figures |= _peak_memory()
    tell(as_json, figures, "\n".join(f"{name:28}{value:>10}" for name, value in figures.items()))


def _peak_memory() -> dict[str, float]:
    """This process's peak and the model server's, added."""
    if sys.platform == "win32":
        return {}
    import resource

    peaks = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {"peak_memory_gb": round(peaks * (1 if sys.platform == "darwin" else 1024) / 1e9, 2)}
