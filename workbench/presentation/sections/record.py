"""How a study was done, and what it used. No time of day appears, so the same study reads the same everywhere."""

import json
from collections.abc import Iterator

from workbench.errors import count, some
from workbench.presentation.blocks import Passage, Section
from workbench.presentation.context import ReportContext
from workbench.presentation.facts import Fact
from workbench.presentation.shortening import shortened
from workbench.protocol import GateRule, Judge, Protocol
from workbench.studies.comparison.results import Comparison
from workbench.studies.phrases import dollars
from workbench.trial import Usage

_MOST_CHARACTERS = 20_000
SEATINGS = {"both": "both orders", "random": "one random order a task", "fixed": "one fixed order a task"}

TERMS = Section(
    title="Terms",
    facts=[
        ("Baseline, candidate", "The work of the old version and of the new one, on the same tasks."),
        (
            "Duel",
            "A judge sees both versions' work on one task, in seats A and B, and says which wins and by how much.",
        ),
        ("Draw, sitting", "A draw is one answer to one question. A later sitting asks the same questions afresh."),
        ("Gain", "The candidate's average lead in points over all duels. Below zero, the baseline leads."),
        ("Calibrated score", "The baseline's score plus the gain. A stricter or kinder judge does not shift it."),
        ("95% interval", "The range of values that the evidence supports. Brackets after a figure hold one."),
        ("Alpha, kappa", "Agreement beyond chance: 1 is perfect, and 0 is no better than a coin."),
        ("Disputed", "At least a third of a duel's draws clearly favour each side."),
        ("Arm, control", "An audit alters the work in some way (an arm), and sets it against the control."),
        ("Open", "The evidence is too thin to say either way."),
        ("Seal", "A fingerprint of the settings and the work. It shows any later edit, but does not prove a date."),
    ],
)


def usage_section(usage: Usage) -> Section:
    if not usage.calls:
        return Section(title="Tokens and cost", points=["No judge was called from this workspace."])
    rows = [("Calls", f"{usage.calls:,}, with retries and later sittings")]
    if usage.input_tokens:
        rows.append(("Tokens", f"{usage.input_tokens:,} in, {usage.output_tokens or 0:,} out"))
    else:
        rows.append(("Tokens", "none recorded"))
    rows.append(("Cost", "not known" if usage.cost is None else dollars(usage.cost)))
    return Section(title="Tokens and cost", facts=rows)


def protocol_section(context: ReportContext) -> Section:
    protocol = context.study.protocol
    asked = protocol.judges and not protocol.imported
    return Section(
        title="Protocol and seal",
        facts=[*_identity(context), *_method(protocol), *_amendments(context)],
        texts=[Passage("The rubric", shortened(protocol.rubric, _MOST_CHARACTERS))] if asked else [],
    )


def _identity(context: ReportContext) -> Iterator[Fact]:
    sealed, protocol = context.study, context.study.protocol
    yield "Name", sealed.name
    yield "Seal", sealed.seal
    yield "Pre-registered", _preregistered(context)
    if protocol.baseline:
        yield "Baseline", f"{sealed.baseline_name} ({protocol.baseline})"
    yield "Candidate" if protocol.baseline else "Campaign", f"{sealed.candidate_name} ({protocol.candidate})"
    if protocol.target:
        yield "Tests the judge of", f"{protocol.target.name} ({protocol.target.seal})"


def _preregistered(context: ReportContext) -> str:
    if not context.study.protocol.preregistered:
        return "no: verdicts came first"
    if isinstance(context.data, Comparison) and context.data.detail.imported:
        return "sealed before the votes were imported, but they may have been cast earlier"
    return "yes: sealed before any verdict"


def _judge(judge: Judge) -> str:
    """Without its address, which may be private."""
    options = judge.options.model_dump(exclude_defaults=True)
    return "; ".join([judge.label, *(f"{name} {json.dumps(value)}" for name, value in options.items())])


def gate_words(gate: GateRule) -> str:
    parts = [gate.require.replace("-", " ")]
    if gate.min_self_agreement is not None:
        parts.append(f"self-agreement of {gate.min_self_agreement:g} or more")
    return "; ".join([*parts, *(f"an unflagged {kind} audit" for kind in gate.audits)])


def _method(protocol: Protocol) -> Iterator[Fact]:
    yield from (("Judge", _judge(judge)) for judge in protocol.judges)
    yield "Scores", f"from {protocol.range[0]:g} to {protocol.range[1]:g}"
    duels = bool(protocol.baseline and protocol.judges)
    if duels:
        yield "Points", "tie {:g}, slight {:g}, clear {:g}, decisive {:g}".format(*protocol.scale)
        yield "Seats", SEATINGS[protocol.orders]
    if protocol.judges:
        repeats = f"; one more on up to {count(protocol.repeats, 'task')}" if protocol.repeats else ""
        yield "Draws", f"{protocol.draws} for each question{repeats}; combined by their {protocol.aggregate}"
    if anchor := protocol.anchor:
        yield "Anchor", f"{anchor.value:g}, " + (f"from {anchor.parent.name}" if anchor.parent else "as given")
    if protocol.sample:
        yield "Sample", f"up to {count(protocol.sample, 'task')}"
    if protocol.stop_early:
        yield "Early stopping", "on"
    if protocol.predictions:
        yield "Predictions", ", ".join(map(str, protocol.predictions))
    if protocol.gate:
        yield "Gate", gate_words(protocol.gate)
    if protocol.probes:
        yield "Probes", some(list(dict.fromkeys(f"{probe.name}: {probe.command}" for probe in protocol.probes)))
    if protocol.redact:
        yield "Names blinded", f"{len(protocol.redact):,}"  # some may be people's
    yield "Scored role", protocol.target_role
    yield "Seed", str(protocol.seed)


def _amendments(context: ReportContext) -> Iterator[Fact]:
    entries = context.store.studies()
    by_seal = {entry.seal: entry.protocol for entry in entries}
    parent, rows = context.study.protocol.amends, list[Fact]()
    while parent:
        when = "after it had verdicts" if parent.had_verdicts else "before any verdict"
        rows.append(("Which amends" if rows else "Amends", f"{parent.name} ({parent.seal}), {when}"))
        parent = by_seal[parent.seal].amends if parent.seal in by_seal else None
    later = [one.name for one in entries if one.protocol.amends and one.protocol.amends.seal == context.study.seal]
    if later:
        rows.append(("Amended by", some(sorted(later))))
    yield from rows or [("Amendments", "none")]
