"""From the user's choices to the jobs that audits need. Nothing here stores or spends."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.api.choices import Choices, Workspace, given, sort_choices
from workbench.api.jobs import Job
from workbench.auditing.drafting import draft_audit, draft_rewrites, protocol_of, subjects_of
from workbench.auditing.files import (
    Variants,
    read_patterns,
    read_rubric,
    read_variants,
    read_wording,
    write_variants,
)
from workbench.auditing.target import Target, read_target
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import Job
from workbench.protocol import Judge
from workbench.sealing.sources import CampaignSource, read_one, read_options
from workbench.settings import Choices, Settings, build_jury, sort_choices, validated
from workbench.settings.model import flag
from workbench.store import Store, workspace_folder
from workbench.studies import AUDIT_KINDS, check_audit_kinds
from workbench.studies.audits.design import AuditInputs, design_of
from workbench.studies.audits.rewrite import variants_from
from workbench.studies.audits.variants import HANDED_OVER, REWRITTEN, handed_over, is_conversation, reworded

ALL = "all"
NO_REWRITER = "none"


@dataclass
class AuditPlan:
    kind: str
    job: Job
    """While `rewrites` is set this only stands in for the audit, to price it, and must not be stored."""
    rewrites: Job | None = None
    with_rewrites: Callable[[], Job] | None = None
    """Gives the audit itself once the rewrites are finished."""
    write: Callable[[], Notice] | None = None
    """Writes the variants out. The user wants to read them first, so the audit is not sealed."""

    @property
    def jobs(self) -> list[Job]:
        return [job for job in (self.rewrites, None if self.write else self.job) if job]


def plan_audits(kind: str, source: CampaignSource, workspace: Workspace, values: Mapping[str, Any]) -> list[AuditPlan]:
    if kind != ALL:
        check_audit_kinds([kind], "audit")
    kinds = AUDIT_KINDS if kind == ALL else (kind,)
    choices = sort_choices("audit", workspace_folder(workspace), values)
    own = {name: getattr(choices.audit, name) for name in sorted(choices.audit.model_fields_set)}
    takers = {name: [k for k in AUDIT_KINDS if name in design_of(k).takes] for name in own}
    for name in own:
        if not {*takers[name]} & {*kinds} or (kind == ALL and name == "write_variants"):
            raise WorkbenchError("bad_setting", f"{flag(name)} is for `audit {'` and `audit '.join(takers[name])}`.")
    with Store(choices.folder, create=False) as store:
        target = read_target(store, source, choices.settings, any(design_of(one).needs_judge for one in kinds))
        read, plans = _read_given(own), []
        for one in kinds:
            stem = choices.settings.name
            named = validated(Settings, {"name": f"{stem}-{one}" if stem and kind == ALL else stem}).name
            planner = _Planner(choices, target, one, read, named)
            plans.append(
                planner.with_variants(store, own) if "variants" in design_of(one).takes else planner.plain(store)
            )
    _check_predictions(choices.settings, plans)
    return plans


def _read_given(own: Mapping[str, Any]) -> AuditInputs:
    attack = own.get("attack")
    if attack is not None and not (isinstance(attack, str) and attack.strip()):
        raise WorkbenchError("bad_setting", "--attack needs the text to add to each submission.")
    readers: dict[str, Callable[[Any], Any]] = {
        "patterns": read_patterns,
        "other_rubric": read_rubric,
        "other_prompts": read_wording,
    }
    return AuditInputs(attack, **{name: read(own[name]) for name, read in readers.items() if name in own})


def arms_of(job: Job) -> list[str]:
    protocol = job.sealed.protocol
    return [arm.name for arm in design_of(protocol.study).arms(protocol)]


def _check_predictions(settings: Settings, plans: Sequence[AuditPlan]) -> None:
    arms = dict.fromkeys(arm for plan in plans for arm in arms_of(plan.job))
    for prediction in settings.predict:
        if prediction.arm not in arms:
            message = f"--predict {prediction}: there is no arm {prediction.arm!r}. The arms are: {', '.join(arms)}."
            raise WorkbenchError("bad_setting", message)


@dataclass(frozen=True)
class _Planner:
    choices: Choices
    target: Target
    kind: str
    given: AuditInputs
    name: str | None

    def _audit(self, store: Store, variants: Variants | None = None, notices: Sequence[Notice] = ()) -> Job:
        draft = draft_audit(store, self.target, self.kind, self.given._replace(variants=variants), self.name, notices)
        return Job.of(draft, self.choices)

    def plain(self, store: Store) -> AuditPlan:
        return AuditPlan(self.kind, self._audit(store))

    def with_variants(self, store: Store, own: Mapping[str, Any]) -> AuditPlan:
        target, settings = self.target, self.choices.settings
        subjects = subjects_of(target, protocol_of(target, self.kind, self.given), target.attachments)
        if "variants" in own:
            for name in own.keys() & {"rewriter", "write_variants"}:
                raise WorkbenchError(
                    "bad_setting", f"--variants stands in place of a rewriter. Leave out {flag(name)}."
                )
            # A --field may be meant for the audited campaign alone.
            reading = settings.model_copy(
                update={"tasks": None, "field": {}, "target_role": target.fields["target_role"]}
            )
            rows = read_one(
                store, own["variants"], replace(read_options(store, reading), fields=settings.field), "variants"
            )
            variants, notices = read_variants(rows.campaigns[0], target.campaigns["candidate"], subjects)
            return AuditPlan(self.kind, self._audit(store, variants, [*rows.notices, *notices]))

        # Every conversation has an arm that needs no variant, so the sample is known before there is one.
        bare: Variants = {arm: {} for arm in (*REWRITTEN, HANDED_OVER)}
        sample = replace(self, name=None)._audit(store, bare).sealed.items
        subjects = [subject for subject in subjects if subject.item.key in sample and is_conversation(subject.work)]
        bare[HANDED_OVER] = {subject.item.key: handed_over(subject.work) for subject in subjects}
        rewriter = self._rewriter(own.get("rewriter"))
        if rewriter is None or not subjects:
            if "write_variants" in own:
                why = "name a model with --rewriter" if subjects else f"{target.name} holds no conversation"
                raise WorkbenchError("bad_setting", f"--write-variants has no rewrites to write: {why}.")
            message = f"The arms {', '.join(REWRITTEN)} need a model to write their variants: add --rewriter SPEC."
            return AuditPlan(self.kind, self._audit(store, bare, [Notice("no_rewriter", message)] if subjects else []))
        rewrites = Job.of(draft_rewrites(store, target, list(sample.values()), rewriter), self.choices)

        def written() -> tuple[Variants, list[Notice]]:
            with Store(self.choices.folder, create=False) as later:
                found, notices = variants_from(rewrites.sealed, later.outcomes(rewrites.sitting.id), later.submission)
            return bare | found, notices

        def audit() -> Job:
            with Store(self.choices.folder, create=False) as later:
                return self._audit(later, *written())

        def write() -> Notice:
            rows = write_variants(Path(own["write_variants"]), written()[0], subjects)
            return Notice(
                "variants_written",
                f"Wrote {rows:,} variants to {os.fspath(own['write_variants'])}, and sealed no audit. To use them as "
                "they are, give the same command without --write-variants; to use your edits, with --variants FILE.",
            )

        if not rewrites.pending and "write_variants" not in own:
            return AuditPlan(self.kind, audit())
        blanks = {
            subject.item.key: reworded(
                subject.work, [f"{turn.text}." for turn in subject.work.turns if not turn.scored]
            )
            for subject in subjects
        }
        priced = (replace(self, name=None) if "write_variants" in own else self)._audit(
            store, bare | dict.fromkeys(REWRITTEN, blanks)
        )
        return AuditPlan(self.kind, priced, rewrites, audit, write if "write_variants" in own else None)

    def _rewriter(self, spec: str | None) -> Judge | None:
        """By default the first judge that is a model."""
        models = [judge for judge in self.target.fields["judges"] if not judge.local]
        if spec is None or spec == NO_REWRITER:
            return models[0] if models and spec is None else None
        # On a judge's own server, the rewriter is reached as that judge is.
        kin = next((judge for judge in models if judge.provider == str(spec).partition(":")[0]), None)
        server = {"base_url": kin.base_url, "api_key_env": kin.api_key_env} if kin else {}
        try:
            (rewriter,) = build_jury(validated(Settings, {"judge": {"spec": spec, **server}}))
        except WorkbenchError as error:
            raise WorkbenchError(error.code, error.text.replace("--judge", "--rewriter")) from None
        if rewriter.local or rewriter.human:
            raise WorkbenchError("bad_judge", f"--rewriter {spec} cannot write. Name a model, or {NO_REWRITER}.")
        return rewriter
