"""Sealing the scoring of one campaign."""

from dataclasses import replace

from workbench.blinding import Blinder, Redactor
from workbench.campaign import Campaign
from workbench.errors import WorkbenchError
from workbench.sealing.draft import Draft, new_draft, shared_fields
from workbench.sealing.inspection import family_notices, inspect, redaction_terms
from workbench.sealing.pairing import arrange, sample_of, singles
from workbench.sealing.probing import ProbeSetup, probe_items
from workbench.sealing.scale import score_range, usual_scale
from workbench.sealing.sources import CampaignSource, read_one, read_options
from workbench.settings import Settings, build_jury
from workbench.settings.jury import SPECS
from workbench.settings.model import flag
from workbench.store import Store
from workbench.trial import Side

_FOR_COMPARISONS = (
    "anchor common_tasks labels min_self_agreement orders predict random_labels require require_audit rescore "
    "rescore_sample rescored same_judge scale stop_early verdicts"
)


def draft_scoring(store: Store, source: CampaignSource, settings: Settings, setup: ProbeSetup) -> Draft:
    for name in sorted(settings.model_fields_set & set(_FOR_COMPARISONS.split())):
        raise WorkbenchError("bad_setting", f"{flag(name)} is for comparisons, not for scoring one campaign.")
    judges = build_jury(settings)
    if not judges or judges[0].provider == "human":
        raise WorkbenchError("no_judge", f"Scoring needs --judge: {SPECS.removesuffix(' or human')}.")
    fields = shared_fields(store, settings)
    imported = read_one(store, source, read_options(store, settings, source), "campaign")
    campaign = imported.campaigns[0]
    sides: dict[Side, Campaign] = {"candidate": campaign}
    ends, terms = settings.range or score_range(None, [campaign]), redaction_terms([campaign], settings.redact)
    items = sample_of(singles(campaign), settings.sample, settings.seed)
    probed = probe_items(store, items, sides, settings.probe, fields["target_role"], setup)
    blinder = Blinder(Redactor(terms), fields["target_role"], settings.max_project_chars)
    seen = inspect(items, sides, blinder, probed.attachments, judges)
    fields |= {"study": "score", "candidate": campaign.digest, "judges": judges, "redact": terms}
    draft = new_draft(
        store,
        fields | {"range": ends, "scale": usual_scale(ends)},
        arrange(seen.items, settings.seed, fields["repeats"]),
        probed.attachments,
        [campaign],
        name=settings.name,
        stem=f"{campaign.name}-scores",
        notices=[*imported.notices, *seen.notices, *probed.notices, *family_notices(judges, [campaign])],
    )
    return replace(draft, redactions=seen.redactions, probe_results=probed.fresh)
