"""Sealing an audit, and the rewrites that the scaffolding audit needs first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from workbench.auditing.target import Target
from workbench.campaign import Submission
from workbench.digest import shuffled
from workbench.errors import Notice, WorkbenchError, count
from workbench.messages import in_app, setting
from workbench.protocol import Item, Judge, Protocol, Sealed
from workbench.providers import SPECS
from workbench.redaction import as_attachment, sealed_terms
from workbench.sealing.assembly import revised
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.inspection import family_notices, inspect
from workbench.sealing.pairing import arrange
from workbench.sealing.parts import check_parts
from workbench.store import Store
from workbench.studies import duel
from workbench.studies.audits.archive import GAINS
from workbench.studies.audits.design import ASKED, AuditInputs, Design, Subject, design_of
from workbench.studies.audits.rewrite import INSTRUCTIONS
from workbench.studies.audits.variants import VARIANTS

DEFAULT_SAMPLE = 100
_FEW_CLUSTERS = 10


def subjects_of(target: Target, protocol: Protocol, attachments: Mapping[str, object]) -> list[Subject]:
    """Lists the target's items as subjects, a task's together, in the seeded order that samples follow."""
    by_digest = {campaign.digest: campaign for campaign in target.campaigns.values()}

    def lookup(digest: str, key: str) -> Submission:
        return by_digest[digest].submissions[key]

    # Just enough of a study to pose its questions.
    sealed = Sealed(
        name="", text=protocol.text, attachments=attachments, baseline_name=None, candidate_name="", created=""
    )
    tasks = shuffled({item.task_id for item in target.items}, protocol.seed, "sample")
    places = {task: place for place, task in enumerate(tasks)}
    return [Subject(sealed, item, lookup, None) for item in sorted(target.items, key=lambda item: places[item.task_id])]


def protocol_of(target: Target, kind: str, given: AuditInputs) -> Protocol:
    """Makes an audit's protocol, as yet without attachments and with all predictions, whatever their arms."""
    design, protocol = design_of(kind), revised(target.protocol, study=kind)
    if not design.needs_judge:
        protocol = revised(protocol, judges=(), repeats=0, preregistered=False)
    elif not protocol.judges or protocol.by_people:
        why = f"{target.name} has no judge that can be asked again" if target.comparison else "An audit tests a judge"
        specs = SPECS.removesuffix(" or human")
        raise WorkbenchError("no_judge", f"{why}. Name one with " + setting("judge") + f": {specs}.")
    else:
        protocol = revised(protocol, sample=protocol.sample or DEFAULT_SAMPLE)
    return revised(protocol, options=design.options(given, protocol))


def draft_audit(
    store: Store, target: Target, kind: str, given: AuditInputs, name: str | None, notices: Sequence[Notice] = ()
) -> Draft:
    """Samples the items that an audit applies to, and seals the audit in memory."""
    design, protocol = design_of(kind), protocol_of(target, kind, given)
    arms = {arm.name for arm in design.arms(protocol)}
    protocol = revised(protocol, predictions=tuple(one for one in protocol.predictions if one.arm in arms))
    attachments = dict(target.attachments)
    variants = given.variants if "variants" in design.takes else None
    asked = _survey(design, subjects_of(target, protocol, attachments | {VARIANTS: variants}), protocol.sample)
    # Where nothing applies, the reason may be a setting, such as the scored role, which inspection names.
    chosen = [item for item in target.items if item.key in asked] or target.items[:DEFAULT_SAMPLE]
    held = check_parts(chosen, target.campaigns, protocol)
    seen = inspect(chosen, target.campaigns, protocol, attachments)
    items = [replace(item, identical=False, unseen=None) for item in seen.items if item.key in asked]
    attachments[ASKED] = asked
    if variants is not None:
        attachments[VARIANTS] = {arm: {k: v for k, v in own.items() if k in asked} for arm, own in variants.items()}
    if not design.needs_judge:
        simulated, gains = _marks(store, target)
        protocol = revised(protocol, simulated_scores=simulated)
        attachments |= gains
    campaigns = list(target.campaigns.values())
    draft = new_draft(
        store,
        protocol,
        arrange(items, protocol.seed, protocol.repeats),
        attachments,
        campaigns,
        name=name,
        stem=f"{target.name[:80]}-{kind}",
        named=target.named,
        notices=[
            *notices,
            *target.notices,
            *([*held.notices, *seen.notices] if items else ()),
            *family_notices(protocol.judges, campaigns),
            *(_few_clusters(items) if design.needs_judge else ()),
        ],
    )
    return replace(draft, redactions=seen.redactions, held=held.tasks)


def _few_clusters(items: Sequence[Item]) -> Iterator[Notice]:
    """Warns where many submissions count as only a few independent tasks."""
    clusters = len({item.cluster for item in items})
    if clusters < min(len(items), _FEW_CLUSTERS):
        yield Notice(
            "few_clusters",
            f"The {len(items):,} submissions count as {count(clusters, 'independent task')}, because those of one task "
            "or cluster are taken together. That is too few to settle most audits. If they come from different "
            "people, let the people be the tasks: "
            + in_app(
                setting("field", "task_id=PERSON") + " " + setting("field", "sample=SCENARIO"),
                "choose their column as the Task id",
            )
            + ".",
        )


def _survey(design: Design, subjects: Sequence[Subject], sample: int | None) -> dict[str, object]:
    """Returns the `ASKED` attachment for a sample of the tasks that the audit applies to."""
    asked: dict[str, object] = {}
    tasks = 0
    for _, task in groupby(subjects, lambda subject: subject.item.task_id):
        # A copy, so that no subject keeps its material.
        found = {subject.item.key: entry for subject in task if (entry := design.survey(replace(subject)))}
        asked |= found
        tasks += bool(found)
        if tasks == sample:
            break
    return asked


def _marks(store: Store, target: Target) -> tuple[bool, dict[str, object]]:
    """Tells whether the marks that an audit without a judge reads are simulated, and attaches a comparison's gains."""
    if (sealed := target.comparison) is None:
        scorer = target.campaigns["candidate"].scorer
        return bool(scorer and scorer.simulated), {}
    found = duel.analyse(sealed, store.log(sealed))
    return found.simulated, {GAINS: {one.item.key: one.tally.gain for one in found.detail.duels if one.tally}}


def draft_rewrites(store: Store, target: Target, items: Sequence[Item], rewriter: Judge) -> Draft:
    """Seals the study that writes the variants.

    It names neither the comparison nor the audited judge, so one set of rewrites serves any audit of this work.
    """
    protocol = revised(
        target.protocol,
        study="rewrite",
        baseline=None,
        target=None,
        amends=None,
        preregistered=True,
        judges=(rewriter,),
        rubric="",
        criteria=None,
        criteria_prompts=None,
        probes=(),
        show=None,
        withhold=None,
        predictions=(),
        sample=None,
        orders="both",
        draws=1,
        aggregate="mean",
        repeats=0,
        options={"instructions": INSTRUCTIONS},
    )
    campaign = target.campaigns["candidate"]
    singles = [Item(key=one.key, task_id=one.task_id, cluster=one.cluster, candidate=one.candidate) for one in items]
    ordered = arrange(singles, protocol.seed, 0)
    return new_draft(
        store,
        protocol,
        ordered,
        as_attachment(sealed_terms(protocol, target.attachments)),
        [campaign],
        name=None,
        stem=f"{campaign.name[:80]}-rewrites",
        notices=(),
        named=target.named,
    )
