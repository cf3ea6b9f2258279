"""One scored submission in full: what the judge saw and said, and what it never saw."""

from dataclasses import dataclass
from pathlib import Path

from workbench.blinding import Material
from workbench.errors import WorkbenchError
from workbench.presentation.material import withheld_texts
from workbench.store import Store
from workbench.studies.questions import readable_material, readable_submissions
from workbench.trial import Call


@dataclass(frozen=True)
class ScoreRecord:
    """What the judge saw of a submission, what it did not, and the calls about it."""

    material: Material
    withheld: dict[str, str]
    """By title."""
    calls: list[tuple[int, Call]]
    """Every attempt with the number of its sitting, by sitting, judge and draw."""


def score_record(folder: Path, name: str, key: str) -> ScoreRecord:
    """Reads the record of one submission in a scoring."""
    with Store(folder, create=False) as store:
        sealed = store.sealed(name)
        if key not in sealed.items:
            raise WorkbenchError("unknown_submission", f"{name} has no submission {key!r}. Pick one from the table.")
        item = sealed.items[key]
        calls = [(sitting.number, call) for sitting in store.sittings(sealed) for call in store.calls(sitting.id, key)]
        own = readable_submissions(sealed, item, store.submission, ["candidate"])
        return ScoreRecord(
            material=readable_material(sealed, item, store.submission, ["candidate"]),
            withheld=withheld_texts(own["candidate"], sealed.protocol.show or ()) if own else {},
            calls=sorted(calls, key=lambda one: (one[0], one[1].trial.judge, one[1].trial.draw)),
        )
