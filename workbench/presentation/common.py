"""The wording that comparisons, scorings, audits and the history share."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.errors import some
from workbench.messages import Mention, Message
from workbench.phrases import Figures, day
from workbench.presentation.blocks import Fact, Front, Mark, Tile, Tone
from workbench.presentation.context import Study
from workbench.protocol import Protocol, Sealed
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison, SittingResult
from workbench.studies.history import Chain, ScoringEntry
from workbench.studies.results import PredictionResult, StudyFindings
from workbench.studies.scoring import ScoreSitting, Scoring

IN_JSON = Message.of([Mention("--json", "to_dict()", "the JSON report")]) + " lists them all"
_MOST_SITTINGS = 4
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}
_HELD: dict[bool | None, Tone] = {True: "good", False: "bad", None: "doubt"}


def figures_of(found: Study | Chain | ScoringEntry) -> Figures:
    """Returns the writer of numbers that suits this range of scores."""
    low, high = found.detail.protocol.range if isinstance(found, Audit) else found.range
    return Figures(high - low)


def study_front(found: StudyFindings, kind: str, setting: str, tiles: Iterable[Tile] = ()) -> Front:
    """Builds a study's first screen, with its warnings split into marks and the rest."""
    return Front(
        kind=kind,
        name=found.name,
        summary=found.summary,
        setting=setting,
        marks=[Mark(notice.kind.mark, notice.message) for notice in found.warnings if notice.kind.mark],
        tiles=list(tiles),
        warnings=[notice for notice in found.warnings if not notice.kind.mark],
    )


def first_day(found: Comparison | Scoring) -> str | None:
    """Returns the day of the first sitting, which its figures need wherever later sittings may tell another story."""
    return day(found.sittings[0].opened) if len(found.sittings) > 1 else None


def points_words(scale: Iterable[float], separator: str = "/") -> str:
    """Writes the points of a scale: `0/2/5/10`."""
    return separator.join(f"{value:g}" for value in scale)


def judges_words(protocol: Protocol) -> str:
    """Names who judged, as the subject of a sentence."""
    labels = [judge.label for judge in protocol.judges]
    if protocol.by_people:
        return "People"
    if labels == ["imported"]:
        return "An unnamed judge"
    return f"A judge ({labels[0]})" if len(labels) == 1 else f"A jury ({some(labels)})"


def material_words(sealed: Sealed) -> str:
    """Names the comparison that a study works on or, where there is none, its campaign."""
    target = sealed.protocol.target
    return f"the comparison {target.name}" if target else sealed.candidate_name


def capped_facts(label: str, texts: Sequence[str], most: int) -> list[Fact]:
    """Lists the first few texts under one label, and says how many more there are."""
    more = [f"and {len(texts) - most:,} more: " + IN_JSON] if len(texts) > most else []
    return [(label, text) for text in (*texts[:most], *more)]


def held_word(held: bool | None) -> str:
    return {True: "held", False: "FAILED", None: "not decided"}[held]


def prediction_words(found: Comparison | Audit, result: PredictionResult) -> str:
    """Says what was predicted, and what was measured."""
    asked = next(one for one in found.detail.protocol.predictions if str(one) == result.name)
    what, where = ("a gain", "") if isinstance(found, Comparison) else ("an effect", f" for {asked.arm}")
    threshold = f"{asked.threshold:g}".replace("-", "−")
    text = f"You predicted {what} of {_BOUNDS[asked.operator]} {threshold}{where}."
    if result.estimate is None:
        return f"{text} It has not been measured."
    mean = figures_of(found).against(asked.threshold).plain(result.estimate.mean)
    return f"{text} {'So far it is' if result.held is None else 'It was'} {mean}."


def prediction_facts(found: Comparison | Audit) -> Iterator[Fact]:
    for one in found.predictions:
        yield f"Prediction {held_word(one.held)}", prediction_words(found, one)


def prediction_tiles(found: Comparison | Audit) -> Iterator[Tile]:
    for one in found.predictions:
        text = prediction_words(found, one)
        if one.estimate:
            text += (
                f" Only that mean counts here, not its confidence interval of {figures_of(found).span(one.estimate)}."
            )
        yield Tile("Your prediction", held_word(one.held).capitalize(), text, _HELD[one.held], "tests")


def sitting_facts(
    sittings: Sequence[SittingResult | ScoreSitting], figures: Figures, label: str = "Run"
) -> Iterator[Fact]:
    """Says how far each of the last few sittings has shifted."""
    if earlier := sittings[1 : 1 - _MOST_SITTINGS] if len(sittings) > _MOST_SITTINGS + 1 else ():
        yield f"{label}s 2 to {earlier[-1].number}", f"from {earlier[0].opened[:10]} on: " + IN_JSON
    for sitting in sittings[1 + len(earlier) :]:
        band = (
            ""
            if sitting.noise_band is None
            else f"; the judge's own noise explains ±{figures.plain(sitting.noise_band)}"
        )
        text = f"{sitting.opened[:10]}: shift {figures.estimate(sitting.shift)}{band}"
        if sitting.reset:
            text = f"{sitting.opened[:10]}: a reset, which later runs are compared with"
        if isinstance(sitting, SittingResult) and sitting.score_shift:
            text += f"; in scores {figures.estimate(sitting.score_shift)}"
        yield f"{label} {sitting.number}", text if sitting.finished else f"{text} (unfinished)"
