"""Rebuilds the error tagger's weights: `python -m tutor_core.evaluation.fit_tagger CORPUS_FOLDER`."""

import json
import random
from collections import Counter
from pathlib import Path

import click
import numpy as np
from pydantic import BaseModel
from sklearn.linear_model import LogisticRegression

from tutor_core.assessment.corrections import tagger
from tutor_core.assessment.corrections.tags import KEEP, shown, tags_for
from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.language.encoder import encode

_CORPORA = ("errors-chat", "errors-spoken", "errors-none")
_RAREST_TAG, _BATCH = 20, 32
_CREDIT = (
    "Fitted on the NICT JLE Corpus (Izumi, Uchimoto and Isahara, 2004; CC BY-SA 3.0 according to secondary "
    "sources, not confirmed at NICT), ErAConD (Yuan, Pham, Davidson and Yu, 2022; MIT) and Schema-Guided "
    "Dialogue (Google; CC BY-SA 4.0). These weights are under CC BY-SA 4.0."
)


class _Row(BaseModel):
    text: str
    corrections: list[str]
    optional: list[str] = []

    def tags(self) -> list[str | None]:
        """The tag to learn for each word. None if no tag fits its edit, or the edit was only optional."""
        tokens = tokenise(self.text)
        needed = [tags_for(tokens, fixed) for fixed in self.corrections]
        minor = [
            [KEEP if tag == KEEP else None for tag in tags_for(tokens, fixed)] for fixed in self.optional
        ]
        return [
            next((tag for tag in views if tag != KEEP), KEEP) for views in zip(*needed, *minor, strict=True)
        ]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--hold-out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Fit on two thirds; write the rest here.",
)
def main(folder: Path, hold_out: Path | None) -> None:
    """Fits the error tagger to the corpora in FOLDER and writes its weights."""
    rows = []
    for name in _CORPORA:
        lines = (folder / f"{name}.jsonl").read_text("utf-8").splitlines()
        random.Random(7).shuffle(lines)
        if hold_out:
            hold_out.mkdir(parents=True, exist_ok=True)
            (hold_out / f"{name}.jsonl").write_text("".join(f"{line}\n" for line in lines[2::3]), "utf-8")
            del lines[2::3]
        rows += [_Row.model_validate_json(line) for line in lines]

    examples = []
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        for row, vectors in zip(batch, encode([shown(tokenise(row.text)) for row in batch]), strict=True):
            examples += [(tag, vector) for tag, vector in zip(row.tags(), vectors, strict=False) if tag]
    counts = Counter(tag for tag, _ in examples)
    inputs = np.array([vector for _, vector in examples], np.float32)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    labels = [tag if counts[tag] >= _RAREST_TAG else KEEP for tag, _ in examples]
    model = LogisticRegression(C=0.005, max_iter=200).fit((inputs - mean) / spread, labels)

    # The bias is worked out from the rounded weights, so that rounding does not shift it.
    weights = np.round(model.coef_ / spread * tagger.SCALE)
    table = np.column_stack([weights, np.round(model.intercept_ * tagger.SCALE - weights @ mean)]).astype(int)
    fitted = tagger.Weights(
        credit=_CREDIT, tags=dict(zip(model.classes_.tolist(), table.tolist(), strict=True))
    )
    text = (
        json.dumps(fitted.model_dump(), separators=(",", ":"))
        .replace("],", "],\n")
        .replace('"tags":{', '\n"tags":{\n')
    )
    Path(tagger.__file__).with_suffix(".json").write_text(text + "\n", "utf-8")
    click.echo(f"Fitted {len(fitted.tags)} tags on {len(examples):,} words.")


if __name__ == "__main__":
    main()
