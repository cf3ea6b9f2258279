"""What the results of all studies share."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields, is_dataclass
from typing import Any, ClassVar, Literal, Protocol

from workbench.errors import Notice, count, some
from workbench.judges.reply import shown_reason
from workbench.messages import command
from workbench.protocol import Prediction, Sealed
from workbench.stats.estimate import Estimate
from workbench.trial import Log, Outcome, Trial

State = Literal["sealed", "partial", "complete", "stopped_early"]
"""How far a study has got: nothing asked yet, some answers missing, all in, or stopped on sufficient evidence."""

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class StudyFindings(Protocol):
    """What the findings of every study have. They are a dataclass, whose fields are the keys of its JSON."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def name(self) -> str: ...
    @property
    def seal(self) -> str: ...
    @property
    def state(self) -> State: ...
    @property
    def simulated(self) -> bool: ...
    @property
    def summary(self) -> str: ...
    @property
    def warnings(self) -> list[Notice]: ...


def plain(value: object) -> Any:
    """Turns a result into JSON values. A field named `detail` feeds charts and pages, and is left out."""
    if is_dataclass(value):
        names = (field.name for field in fields(value) if field.name != "detail")  # `from_` is the key `from`
        return {name.removesuffix("_"): plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    return str(value) if isinstance(value, str) else value  # a `Message` becomes plain text


@dataclass(frozen=True, slots=True)
class PredictionResult:
    """A prediction that was sealed, and how it turned out."""

    name: str
    """The prediction as it was written, such as `gain>=1`."""
    held: bool | None
    """Whether the mean met it. None until the study is finished, or where the figure could not be measured."""
    estimate: Estimate | None
    """The figure that it was about."""


def check_predictions(
    predictions: Iterable[Prediction], arms: Mapping[str, Estimate | None], state: State
) -> list[PredictionResult]:
    results = []
    for prediction in predictions:
        estimate, held = arms.get(prediction.arm), None
        if estimate and state in ("complete", "stopped_early"):
            held = _OPERATORS[prediction.operator](round(estimate.mean, 9), prediction.threshold)
        results.append(PredictionResult(str(prediction), held, estimate))
    return results


def prediction_warnings(predictions: Iterable[PredictionResult]) -> list[Notice]:
    failed = (prediction.name for prediction in predictions if prediction.held is False)
    return [Notice("prediction_failed", f"The registered prediction {name} failed.") for name in failed]


def count_unanswered(planned: Iterable[Trial], outcomes: Iterable[Outcome]) -> int:
    answered = {outcome[:5] for outcome in outcomes}
    return sum(trial not in answered for trial in planned)


def state_of(unanswered: int, log: Log) -> State:
    """Returns the state of the first sitting, which is the finding."""
    if not unanswered:
        return "complete"
    return "partial" if log.sittings[0][1] or log.problems else "sealed"


def summary_lead(simulated: bool, state: State) -> str:
    """Words what a summary must say first, such as `Simulated and unfinished: `. It is usually empty."""
    marks = [mark for mark, on in (("simulated", simulated), ("unfinished", state == "partial")) if on]
    return f"{' and '.join(marks).capitalize()}: " if marks else ""


def served_models(outcomes: Iterable[Outcome]) -> dict[str, list[str]]:
    """Lists the models that each judge's replies named."""
    pairs = sorted({(outcome.judge, outcome.served_model) for outcome in outcomes if outcome.served_model})
    return {judge: [model for label, model in pairs if label == judge] for judge, _ in pairs}


def how_to_finish(name: str, by_people: bool) -> str:
    return "Vote on the Review page" if by_people else "Go on with " + command("run", name)


def common_warnings(sealed: Sealed, log: Log, unanswered: int) -> list[Notice]:
    """Returns the warnings that any study must give about how its verdicts came to be."""
    protocol, notices = sealed.protocol, []
    if protocol.simulated:
        notices.append(
            Notice("simulated", "These figures rest on simulated verdicts. They say nothing of a real system.")
        )
    if any(judge.provider == "reference" for judge in protocol.judges):
        message = "The reference judge counts words shared with the reference. It does not understand the work."
        notices.append(Notice("reference_judge", message))
    if unanswered:
        what = count(unanswered, "duel" if protocol.by_people else "question")
        how = how_to_finish(sealed.name, protocol.by_people)
        notices.append(Notice("unfinished", f"Unfinished: no answer yet to {what}. " + how + "."))
    if log.problems:
        reasons = [shown_reason(reason.rstrip(".")) + f" ({times:,})" for reason, times in log.problems.items()]
        without = count(sum(log.problems.values()), "question")
        message = f"No verdict on {without}, and none counts as a tie: " + some(reasons, 3) + "."
        notices.append(Notice("no_verdict", message))
    # A watch has its own alarm for a new model, which a reset ends.
    unwatched = log.sittings[:1] if any(sitting.watch for sitting, _ in log.sittings) else log.sittings
    for judge, models in served_models(outcome for _, outcomes in unwatched for outcome in outcomes).items():
        if len(models) > 1:
            message = f"The replies of {judge} name more than one model: {some(models)}. The judge may have changed."
            notices.append(Notice("model_changed", message))
    if parent := protocol.amends:
        after = "after verdicts were in, so this is not pre-registered" if parent.had_verdicts else "before any verdict"
        notices.append(Notice("amended", f"This amends {parent.name}, {after}."))
    return notices
