"""Words how a study is done, before it is sealed and after. No time of day appears, so a report never changes."""

import json
from collections.abc import Iterator, Mapping, Sequence

from workbench.errors import count, some
from workbench.presentation.blocks import Fact, Passage, Section, Subfact
from workbench.presentation.context import ReportContext
from workbench.presentation.facts import cost_words
from workbench.presentation.redaction import redaction_facts
from workbench.presentation.shortening import shortened
from workbench.protocol import Judge, Protocol, Sealed
from workbench.question import PARTS, Part
from workbench.redaction import Tally, sealed_terms
from workbench.redaction.sealed import TERMS
from workbench.studies import family_of
from workbench.studies.changes import changes_words
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate.wording import rule_words, tasks_words
from workbench.studies.ranking import Ranking
from workbench.trial import Usage

_MOST_CHARACTERS = 20_000
_SEATINGS = {"both": "both orders", "random": "one random order a task", "fixed": "one fixed order a task"}


def draft_facts(sealed: Sealed, redactions: Mapping[str, Tally]) -> list[Fact]:
    """Describes a study to whoever seals it. `redactions` are by campaign, where they are known."""
    protocol, paired = sealed.protocol, [item for item in sealed.items.values() if item.candidate is not None]
    if sealed.baseline_name is None:
        facts = [("Campaign", f"{sealed.candidate_name}: {count(len(paired), 'submission')}")]
    else:
        identical = sum(item.identical for item in paired)
        unseen = sum(item.unseen is not None for item in paired)
        kinds = f"{identical:,} identical" + (f", {unseen:,} that cannot be judged" if unseen else "")
        tasks = f"{len(paired):,} paired ({kinds}), {sealed.unpaired:,} unpaired"
        facts = [("Baseline", sealed.baseline_name), ("Candidate", sealed.candidate_name), ("Tasks", tasks)]
    facts += _method(protocol)
    if TERMS not in sealed.stand_ins:
        facts += redaction_facts(sealed_terms(protocol, sealed.attachments), redactions)
    if protocol.gate and protocol.judges and not protocol.imported:
        _, told = tasks_words(protocol, protocol.gate, len(paired), len({item.cluster for item in paired}))
        facts.append(("Tasks needed", told))
    return [*facts, ("Amends", protocol.amends.name)] if protocol.amends else facts


def draft_ranking_facts(comparisons: Sequence[tuple[Sealed, Mapping[str, Tally]]]) -> list[Fact]:
    """Describes a ranking to whoever seals it: what its comparisons share, then each with its redactions."""
    each = [draft_facts(sealed, redactions) for sealed, redactions in comparisons]
    shared = [fact for fact in each[0] if all(fact in own for own in each)]
    facts = list(shared)
    for own in each:
        facts += [fact if fact[0] == "Candidate" else Subfact(*fact) for fact in own if fact not in shared]
    return facts


def held_facts(protocol: Protocol, held: Mapping[Part, int]) -> list[Fact]:
    """Says what the files hold besides briefs and work, and what becomes of it. `held` counts tasks by part."""
    fates = dict.fromkeys(protocol.withhold or (), "hidden on purpose") | dict.fromkeys(protocol.show or (), "shown")
    told = [f"{PARTS[part]} in {count(tasks, 'task')} ({fates.get(part, 'not shown')})" for part, tasks in held.items()]
    return [("Files also hold", "; ".join(told))] if told else []


def judge_sees(protocol: Protocol) -> str:
    shown = ", ".join(["the brief", "any reference", *(PARTS[part] for part in protocol.show or ())])
    hidden = ", ".join(PARTS[part] for part in protocol.withhold or ())
    return f"{shown} and the work" + (f"; hidden on purpose: {hidden}" if hidden else "")


def protocol_section(context: ReportContext) -> Section:
    """Describes a sealed study to any reader. Redacted names are only counted, since some may be people's."""
    protocol = context.sealed.protocol
    asked = protocol.judges and not protocol.imported
    hidden = () if TERMS in context.sealed.stand_ins else sealed_terms(protocol, context.sealed.attachments).hidden
    blinded = [("Names blinded", f"{len(hidden):,}")] if hidden else []
    return Section(
        title="Protocol and seal",
        facts=[*_identity(context), *_method(protocol), *blinded, *_amendments(context)],
        texts=[Passage("The rubric", shortened(protocol.rubric, _MOST_CHARACTERS))] if asked else [],
    )


def ranking_protocol_section(context: ReportContext, found: Ranking) -> Section:
    """Describes a ranking by the settings that its comparisons share."""
    protocols = [one.detail.protocol for one in found.detail.comparisons]
    each = [list(_method(protocol)) for protocol in protocols]
    shared = [fact for first in each[:1] for fact in first if all(fact in own for own in each)]
    baseline = f"{found.baseline} ({context.sealed.protocol.candidate})"
    rubric = [
        Passage("The rubric", shortened(one.rubric, _MOST_CHARACTERS)) for one in protocols[:1] if not one.imported
    ]
    facts = [("Name", found.name), ("Seal", found.seal), ("Baseline", baseline), *shared]
    return Section(title="Protocol and seal", facts=facts, texts=rubric)


def _identity(context: ReportContext) -> Iterator[Fact]:
    sealed, protocol = context.sealed, context.sealed.protocol
    yield "Name", sealed.name
    yield "Seal", sealed.seal
    yield "Pre-registered", _preregistered(context)
    if protocol.baseline:
        yield "Baseline", f"{sealed.baseline_name} ({protocol.baseline})"
    yield "Candidate" if protocol.baseline else "Campaign", f"{sealed.candidate_name} ({protocol.candidate})"
    if protocol.target:
        yield (
            "Tests the judge of" if family_of(protocol) == "audit" else "Serves",
            f"{protocol.target.name} ({protocol.target.seal})",
        )


def _preregistered(context: ReportContext) -> str:
    if not context.sealed.protocol.preregistered:
        return "no: verdicts came first"
    if isinstance(context.data, Comparison) and not context.data.preregistered:
        return "no: this very seal had been answered before"
    if isinstance(context.data, Comparison) and context.data.detail.imported:
        return "sealed before the votes were imported, but they may have been cast earlier"
    return "yes: sealed before any verdict"


def _method(protocol: Protocol) -> Iterator[Fact]:
    """Lists the sealed settings. One that is added here shows before sealing, on the pages and in reports."""
    yield from (("Judge", _judge(judge)) for judge in protocol.judges)
    if not protocol.judges:
        yield "Judge", "none: scores only"
    if family_of(protocol) == "helper":  # it judges nothing
        yield "Seed", str(protocol.seed)
        return
    yield "Scale", f"scores from {protocol.range[0]:g} to {protocol.range[1]:g}"
    if protocol.baseline and protocol.judges:
        yield "Points", "tie {:g}, slight {:g}, clear {:g}, decisive {:g}".format(*protocol.scale)
        yield "Order shown", _SEATINGS[protocol.orders]
    if protocol.judges:
        repeats = f"; one more on up to {count(protocol.repeats, 'task')}" if protocol.repeats else ""
        yield (
            "Answers per question (draws)",
            f"{protocol.draws} for each question{repeats}; combined by their {protocol.aggregate}",
        )
    yield from (("Criterion", f"{name}: {shortened(text, 300)}") for name, text in protocol.criteria or ())
    yield from _predecessors(protocol)
    if protocol.sample:
        yield "Sample", f"up to {count(protocol.sample, 'task')}"
    if protocol.rescore:
        sample = f", {count(protocol.rescore_sample, 'task')} of each" if protocol.rescore_sample else ""
        yield "Scored again", f"both campaigns{sample}"
    if protocol.same_scorer:
        yield "Same scorer", "the candidate's scores are this judge's"
    yield from _deciding(protocol)
    if protocol.probes:
        yield "Probes", some(list(dict.fromkeys(f"{probe.name}: {probe.command}" for probe in protocol.probes)))
    if protocol.judges and not protocol.imported:
        yield "Judge sees", judge_sees(protocol)
    yield "Scored role", protocol.target_role
    yield "Seed", str(protocol.seed)


def _deciding(protocol: Protocol) -> Iterator[Fact]:
    """Lists the settings by which a result is decided."""
    if protocol.ranked_among:
        yield (
            "Ranking",
            f"of {protocol.ranked_among} candidates, so the intervals of the gain are at {protocol.confidence}",
        )
    if protocol.stop_early:
        yield "Early stopping", "on"
    if protocol.predictions:
        yield "Predictions", ", ".join(map(str, protocol.predictions))
    if protocol.gate:
        yield "Gate", rule_words(protocol, protocol.gate)


def _predecessors(protocol: Protocol) -> Iterator[Fact]:
    """Says what a comparison goes on from: its anchor, and any that it bridges or extends."""
    if anchor := protocol.anchor:
        source = f"the start of {anchor.replaces.name}'s chain" if anchor.replaces else "as given"
        yield (
            "Starting score (anchor)",
            f"{anchor.value:g}, " + (f"from {anchor.parent.name}" if anchor.parent else source),
        )
    if bridge := protocol.bridge:
        yield "Bridge from", f"{bridge.name}, judged by {', '.join(bridge.judges)}; now {' and '.join(bridge.changes)}"
    if protocol.extends:
        yield "Extends", f"{protocol.extends.name}, whose verdicts are kept"
    if protocol.look:
        yield "Look", f"{protocol.look}, so the intervals of the gain are at {protocol.confidence}"


def _judge(judge: Judge) -> str:
    """Names a judge and its options, but not its address, which may be private."""
    options = judge.options.model_dump(exclude_defaults=True)
    return "; ".join([judge.label, *(f"{name} {json.dumps(value)}" for name, value in options.items())])


def _amendments(context: ReportContext) -> Iterator[Fact]:
    """Lists the studies that this one corrects, and those that correct it."""
    by_seal = {seal: protocol for _, seal, protocol in context.studies}
    parent, rows = context.sealed.protocol.amends, list[Fact]()
    while parent:
        when = "after verdicts were in" if parent.had_verdicts else "before any verdict"
        rows.append(("Which amends" if rows else "Amends", f"{parent.name} ({parent.seal}), {when}"))
        parent = by_seal[parent.seal].amends if parent.seal in by_seal else None
    later = [name for name, _, one in context.studies if one.amends and one.amends.seal == context.sealed.seal]
    if isinstance(context.data, Comparison) and context.data.changes:
        rows.insert(1, ("What changed", changes_words(context.data.changes)))
    if later:
        rows.append(("Amended by", some(sorted(later))))
    yield from rows or [("Amendments", "none")]


def usage_section(usage: Usage) -> Section:
    if not usage.calls:
        return Section(title="Tokens and cost", points=["No judge was called from this workspace."])
    tokens = f"{usage.input_tokens:,} in, {usage.output_tokens or 0:,} out" if usage.input_tokens else "none recorded"
    cost = "not known" if usage.cost is None else cost_words(usage)
    calls = f"{usage.calls:,}, with retries and later runs"
    return Section(title="Tokens and cost", facts=[("Calls", calls), ("Tokens", tokens), ("Cost", cost)])
