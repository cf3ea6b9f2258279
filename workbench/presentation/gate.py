"""Words the gate as a checklist, and the tasks that its rule needs."""

from collections.abc import Iterator, Sequence

from workbench.errors import some
from workbench.messages import in_app, setting
from workbench.phrases import CONCLUSIONS
from workbench.presentation.blocks import CheckLine, Checklist, Fact, Tone
from workbench.protocol import Sealed
from workbench.studies.changes import Change, changes_words
from workbench.studies.comparison.attempts import AttemptRecord, OtherAttempt
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.wording import tasks_for_findings
from workbench.studies.gate import Gate, GateCheck
from workbench.studies.gate.results import UNFIT_JUDGE

_STATUSES: dict[str, tuple[str, Tone]] = {
    "pass": ("Met", "good"),
    "fail": ("Not met", "bad"),
    "undecided": ("In doubt", "doubt"),
    "note": ("Note", "plain"),
}
_ANSWERS = {"pass": "It can ship", "fail": "Hold the release", "undecided": "Do not ship on this evidence yet"}


def checklist(gate: Gate) -> Checklist:
    """Words a decision for every front end."""
    label = "Release gate, by the sealed rule" if gate.sealed_rule else "Release gate"
    doubted = gate and any(check.problem for check in gate.checks)
    tone = "doubt" if doubted else _STATUSES[gate.decision][1]
    answer = "It can ship by this rule, but there are doubts" if doubted else _ANSWERS[gate.decision]
    return Checklist(label, answer, gate.summary, tone, [_line(check, gate.summary) for check in gate.checks])


def _line(check: GateCheck, summary: str) -> CheckLine:
    """Words one condition, without the advice that the summary above it has given."""
    status, tone = _STATUSES[check.status]
    if check.code in UNFIT_JUDGE:  # certain in itself, although it leaves the gate undecided
        status = _STATUSES["fail"][0]
    optional = " (not required by this rule)" if check.problem and not check.required else ""
    told = check.advice is not None and check.advice in summary
    return CheckLine(status, check.condition + optional, check.finding if told else check.text, tone)


def changes_sentence(found: Comparison) -> str:
    """Says what an amendment changed. It is empty for any other comparison."""
    if (parent := found.detail.protocol.amends) is None:
        return ""
    known = any(ancestor.protocol for ancestor in found.detail.surroundings.ancestors)
    return f"This amends {parent.name}." + (f" What changed: {changes_words(found.changes)}." if known else "")


def lineage_facts(sealed: Sealed, changes: Sequence[Change], attempts: Sequence[OtherAttempt]) -> Iterator[Fact]:
    """Tells whoever seals a study what it changes, and what has been tried on its campaigns."""
    if sealed.protocol.amends:
        yield "What changes", changes_words(changes)
    if afresh := [one.record for one in reversed(attempts) if not one.continued]:
        told = some([_earlier_attempt(one, sealed) for one in afresh])
        how = in_app("use " + setting("amends", "NAME") + " or " + setting("extends", "NAME"), "amend or extend it")
        yield "Earlier attempts", told + ". The gate will name them. To go on from one with its verdicts, " + how + "."
    if twins := [one.record.name for one in attempts if one.record.seal == sealed.seal]:
        yield "Pre-registered", "no: this very seal was answered before, as " + some(twins, 5)


def _earlier_attempt(record: AttemptRecord, sealed: Sealed) -> str:
    swapped = record.baseline == sealed.protocol.candidate != record.candidate
    return f"{record.name} ({'with baseline and candidate swapped' if swapped else CONCLUSIONS[record.verdict]})"


def settling_facts(found: Comparison) -> Iterator[Fact]:
    """Gives the further tasks that would settle the sealed rule or, without one, the verdict."""
    if (needed := found.tasks_needed) and found.state != "partial":
        yield "To settle it", tasks_for_findings(found, needed)
