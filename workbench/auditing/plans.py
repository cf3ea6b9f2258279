"""Turns the user's choices into the jobs that audits need. Nothing here stores or spends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.auditing.drafting import draft_audit, draft_rewrites, protocol_of, subjects_of
from workbench.auditing.files import check_variants_path, read_inputs, read_variants, write_variants
from workbench.auditing.target import Target, read_target
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import Job
from workbench.messages import setting
from workbench.protocol import Judge
from workbench.sealing.sources import CampaignSource, read_one, read_options
from workbench.settings import Choices, Keywords, Settings, build_jury, sort_choices, validated
from workbench.store import Store
from workbench.studies import AUDIT_KINDS, check_audit_kinds
from workbench.studies.audits.design import AuditInputs, Subject, design_of
from workbench.studies.audits.rewrite import variants_from
from workbench.studies.audits.variants import HANDED_OVER, REWRITTEN, Variants, handed_over, is_conversation, reworded

ALL = "all"
NO_REWRITER = "none"


@dataclass
class AuditPlan:
    """One audit, with any rewrites that must be finished before it can be sealed."""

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


def plan_audits(kind: str, source: CampaignSource, folder: Path, values: Keywords) -> list[AuditPlan]:
    """Plans one kind of audit, or every kind for `all`."""
    if kind != ALL:
        check_audit_kinds([kind], "audit")
    kinds, choices = AUDIT_KINDS if kind == ALL else (kind,), sort_choices("audit", folder, values)
    for name in sorted(choices.audit.model_fields_set):
        takers = [one for one in AUDIT_KINDS if name in design_of(one).takes]
        if not {*takers} & {*kinds} or (kind == ALL and name == "write_variants"):
            raise WorkbenchError("bad_setting", setting(name) + f" is for `audit {'` and `audit '.join(takers)}`.")
    with Store(folder, create=False) as store:
        target = read_target(store, source, choices.settings, any(design_of(one).needs_judge for one in kinds))
        inputs, stem, plans = read_inputs(choices.audit), choices.settings.name, []
        for one in kinds:
            named = validated(Settings, {"name": f"{stem}-{one}" if stem and kind == ALL else stem}).name
            plans.append(_Planner(choices, target, one, inputs, named).plan(store))
    _check_predictions(choices.settings, plans)
    return plans


def _check_predictions(settings: Settings, plans: Sequence[AuditPlan]) -> None:
    protocols = [plan.job.sealed.protocol for plan in plans]
    arms = dict.fromkeys(arm.name for protocol in protocols for arm in design_of(protocol.study).arms(protocol))
    for prediction in settings.predict:
        if prediction.arm not in arms:
            message = f": there is no arm {prediction.arm!r}. The arms are: {', '.join(arms)}."
            raise WorkbenchError("bad_setting", setting("predict", str(prediction)) + message)


@dataclass(frozen=True)
class _Planner:
    choices: Choices
    target: Target
    kind: str
    inputs: AuditInputs
    name: str | None

    def plan(self, store: Store) -> AuditPlan:
        if "variants" not in design_of(self.kind).takes:
            return AuditPlan(self.kind, self._audit(store))
        subjects = subjects_of(self.target, protocol_of(self.target, self.kind, self.inputs), self.target.attachments)
        if self.choices.audit.variants is not None:
            return self._with_own_variants(store, subjects)
        return self._with_written_variants(store, subjects)

    def _audit(self, store: Store, variants: Variants | None = None, notices: Sequence[Notice] = ()) -> Job:
        draft = draft_audit(store, self.target, self.kind, self.inputs._replace(variants=variants), self.name, notices)
        return Job.of(draft, self.choices)

    def _with_own_variants(self, store: Store, subjects: Sequence[Subject]) -> AuditPlan:
        settings, own = self.choices.settings, self.choices.audit
        for name in sorted(own.model_fields_set & {"rewriter", "write_variants"}):
            message = " stands in place of a rewriter. Leave out " + setting(name) + "."
            raise WorkbenchError("bad_setting", setting("variants") + message)
        # A field mapping may be meant for the audited campaign alone.
        role = self.target.protocol.target_role
        options = read_options(store, settings.model_copy(update={"tasks": None, "field": {}, "target_role": role}))
        rows = read_one(store, own.variants, replace(options, fields=settings.field), "variants")
        variants, notices = read_variants(rows.campaigns[0], self.target.campaigns["candidate"], subjects)
        return AuditPlan(self.kind, self._audit(store, variants, [*rows.notices, *notices]))

    def _with_written_variants(self, store: Store, subjects: Sequence[Subject]) -> AuditPlan:
        """Plans the audit with the variants that need no model, and with a model's rewrites if there is one."""
        # Every conversation has an arm that needs no variant, so the sample is known before there is one.
        bare: Variants = {arm: {} for arm in (*REWRITTEN, HANDED_OVER)}
        sample = replace(self, name=None)._audit(store, bare).sealed.items
        subjects = [subject for subject in subjects if subject.item.key in sample and is_conversation(subject.work)]
        bare[HANDED_OVER] = {subject.item.key: handed_over(subject.work) for subject in subjects}
        if (rewriter := self._rewriter()) and subjects:
            rewrites = Job.of(draft_rewrites(store, self.target, list(sample.values()), rewriter), self.choices)
            return self._after_rewrites(store, rewrites, bare, subjects)
        if self.choices.audit.write_variants is not None:
            why = (
                "name a model with " + setting("rewriter") if subjects else f"{self.target.name} holds no conversation"
            )
            raise WorkbenchError("bad_setting", setting("write_variants") + " has no rewrites to write: " + why + ".")
        message = f"The arms {', '.join(REWRITTEN)} need a model to write their variants: add "
        notices = [Notice("no_rewriter", message + setting("rewriter", "SPEC") + ".")] if subjects else []
        return AuditPlan(self.kind, self._audit(store, bare, notices))

    def _after_rewrites(self, store: Store, rewrites: Job, bare: Variants, subjects: Sequence[Subject]) -> AuditPlan:
        """Plans what follows the rewrites: the audit, or only writing its variants out."""
        if (path := self.choices.audit.write_variants) is not None:
            check_variants_path(Path(str(path)))  # before the rewrites are paid for

        def written() -> tuple[Variants, list[Notice]]:
            with Store(self.choices.folder, create=False) as later:
                found, notices = variants_from(rewrites.sealed, later.outcomes(rewrites.sitting.id), later.submission)
            return bare | found, notices

        def audit() -> Job:
            with Store(self.choices.folder, create=False) as later:
                return self._audit(later, *written())

        def write() -> Notice:
            rows = write_variants(Path(str(path)), written()[0], subjects)
            return Notice(
                "variants_written",
                f"Wrote {rows:,} variants to {path}, and sealed no audit. To use them as they are, give the same "
                "command without "
                + setting("write_variants")
                + "; to use your edits, with "
                + setting("variants", "FILE")
                + ".",
            )

        if not rewrites.pending and path is None:
            return AuditPlan(self.kind, audit())
        blanks = {
            one.item.key: reworded(one.work, [f"{turn.text}." for turn in one.work.turns if not turn.scored])
            for one in subjects
        }
        pricer = self if path is None else replace(self, name=None)
        priced = pricer._audit(store, bare | dict.fromkeys(REWRITTEN, blanks))
        return AuditPlan(self.kind, priced, rewrites, audit, None if path is None else write)

    def _rewriter(self) -> Judge | None:
        """Picks the model that writes the variants: by default the first judge that is a model."""
        spec, models = self.choices.audit.rewriter, [judge for judge in self.target.protocol.judges if not judge.local]
        if spec is None or spec == NO_REWRITER:
            return models[0] if models and spec is None else None
        # On a judge's own server, the rewriter is reached as that judge is.
        kin = next((judge for judge in models if judge.provider == spec.partition(":")[0]), None)
        server = {"base_url": kin.base_url, "api_key_env": kin.api_key_env} if kin else {}
        (rewriter,) = build_jury(validated(Settings, {"judge": {"spec": spec, **server}}), "rewriter")
        if rewriter.local or rewriter.human:
            message = f" cannot write. Name a model, or {NO_REWRITER}."
            raise WorkbenchError("bad_judge", setting("rewriter", spec) + message)
        return rewriter
