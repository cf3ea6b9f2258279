"""Sealing an audit, and the rewrites that the scaffolding audit needs first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from workbench.auditing.target import Target
from workbench.campaign import Submission
from workbench.digest import shuffled
from workbench.errors import Notice, WorkbenchError, count
from workbench.protocol import Item, Judge, Protocol, Sealed
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.inspection import family_notices, inspect
from workbench.sealing.pairing import arrange
from workbench.settings.jury import SPECS
from workbench.store import Store
from workbench.studies import duel
from workbench.studies.audits.archive import GAINS
from workbench.studies.audits.design import ASKED, AuditInputs, Design, Subject, design_of
from workbench.studies.audits.rewrite import INSTRUCTIONS
from workbench.studies.audits.variants import VARIANTS
from workbench.studies.questions import blinder

DEFAULT_SAMPLE = 100
_FEW_CLUSTERS = 10


def _unsealed(protocol: Protocol, attachments: Mapping[str, Any]) -> Sealed:
    """Enough of a study to pose its questions."""
    return Sealed(
        name="", text=protocol.text, attachments=attachments, baseline_name=None, candidate_name="", created=""
    )


def subjects_of(target: Target, protocol: Protocol, attachments: Mapping[str, Any]) -> list[Subject]:
    """One for each item, a task's together, in the seeded order that samples follow."""
    by_digest = {campaign.digest: campaign for campaign in target.campaigns.values()}

    def lookup(digest: str, key: str) -> Submission:
        return by_digest[digest].submissions[key]

    sealed = _unsealed(protocol, attachments)
    tasks = shuffled({item.task_id for item in target.items}, protocol.seed, "sample")
    places = {task: place for place, task in enumerate(tasks)}
    return [Subject(sealed, item, lookup, None) for item in sorted(target.items, key=lambda item: places[item.task_id])]


def protocol_of(target: Target, kind: str, given: AuditInputs) -> Protocol:
    """As yet without its attachments. It holds all of the user's predictions, whatever their arms."""
    design, fields = design_of(kind), dict(target.fields)
    if not design.needs_judge:
        fields |= {"judges": (), "repeats": 0, "preregistered": False}
    elif not fields["judges"] or fields["judges"][0].provider == "human":
        why = f"{target.name} has no judge that can be asked again" if target.comparison else "An audit tests a judge"
        raise WorkbenchError("no_judge", f"{why}. Name one with --judge: {SPECS.removesuffix(' or human')}.")
    else:
        fields["sample"] = fields["sample"] or DEFAULT_SAMPLE
    protocol = Protocol(study=kind, attachments={}, **fields)
    return protocol.model_copy(update={"options": design.options(given, protocol)})


def draft_audit(
    store: Store, target: Target, kind: str, given: AuditInputs, name: str | None, notices: Sequence[Notice] = ()
) -> Draft:
    design, protocol = design_of(kind), protocol_of(target, kind, given)
    arms = {arm.name for arm in design.arms(protocol)}
    fields = {**dict(protocol), "predictions": tuple(one for one in protocol.predictions if one.arm in arms)}
    attachments = dict(target.attachments)
    variants = given.variants if "variants" in design.takes else None
    asked = _survey(design, subjects_of(target, protocol, attachments | {VARIANTS: variants}), protocol.sample)
    # Where nothing applies, the reason may be a setting, such as the scored role, which inspection names.
    chosen = [item for item in target.items if item.key in asked] or target.items[:DEFAULT_SAMPLE]
    seen = inspect(chosen, target.campaigns, blinder(protocol), attachments, protocol.judges)
    items = [replace(item, identical=False) for item in seen.items if item.key in asked]
    attachments[ASKED] = asked
    if variants is not None:
        attachments[VARIANTS] = {arm: {k: v for k, v in own.items() if k in asked} for arm, own in variants.items()}
    if not design.needs_judge:
        fields["simulated_scores"], gains = _marks(store, target)
        attachments |= gains
    campaigns = list(target.campaigns.values())
    del fields["attachments"]
    draft = new_draft(
        store,
        fields,
        arrange(items, protocol.seed, protocol.repeats),
        attachments,
        campaigns,
        name=name,
        stem=f"{target.name[:80]}-{kind}",
        notices=[
            *notices,
            *target.notices,
            *(seen.notices if items else ()),
            *family_notices(protocol.judges, campaigns),
            *(_few_clusters(items) if design.needs_judge else ()),
        ],
    )
    return replace(draft, redactions=seen.redactions)


def _few_clusters(items: Sequence[Item]) -> Iterator[Notice]:
    """Many rows can hide how little an audit has to go on."""
    clusters = len({item.cluster for item in items})
    if clusters < min(len(items), _FEW_CLUSTERS):
        yield Notice(
            "few_clusters",
            f"The {len(items):,} submissions count as {count(clusters, 'independent task')}, because those of one task "
            "or cluster are taken together. That is too few to settle most audits. If they come from different "
            "people, let the people be the tasks: --field task_id=PERSON --field sample=SCENARIO.",
        )


def _survey(design: Design, subjects: Sequence[Subject], sample: int | None) -> dict[str, Any]:
    """The sample is of the tasks that the audit applies to."""
    asked: dict[str, Any] = {}
    tasks = 0
    for _, task in groupby(subjects, lambda subject: subject.item.task_id):
        # A copy, so that no subject keeps its material.
        found = {subject.item.key: entry for subject in task if (entry := design.survey(replace(subject)))}
        asked |= found
        tasks += bool(found)
        if tasks == sample:
            break
    return asked


def _marks(store: Store, target: Target) -> tuple[bool, dict[str, Any]]:
    """For an audit that asks no judge: whether the marks that it reads are simulated, and a comparison's gains."""
    if (sealed := target.comparison) is None:
        scorer = target.campaigns["candidate"].scorer
        return bool(scorer and scorer.simulated), {}
    found = duel.analyse(sealed, store.log(sealed))
    return found.simulated, {GAINS: {one.item.key: one.tally.gain for one in found.detail.duels if one.tally}}


def draft_rewrites(store: Store, target: Target, items: Sequence[Item], rewriter: Judge) -> Draft:
    """It names neither the comparison nor the audited judge, so one set of rewrites serves any audit of this work."""
    kept = ("candidate", "target_role", "redact", "max_project_chars", "prompts", "range", "scale", "seed")
    fields = {name: target.fields[name] for name in kept} | {
        "study": "rewrite",
        "judges": (rewriter,),
        "rubric": "",
        "orders": "both",
        "draws": 1,
        "aggregate": "mean",
        "repeats": 0,
        "options": {"instructions": INSTRUCTIONS},
    }
    campaign = target.campaigns["candidate"]
    singles = [Item(key=one.key, task_id=one.task_id, cluster=one.cluster, candidate=one.candidate) for one in items]
    ordered = arrange(singles, target.fields["seed"], 0)
    return new_draft(
        store, fields, ordered, {}, [campaign], name=None, stem=f"{campaign.name[:80]}-rewrites", notices=()
    )
