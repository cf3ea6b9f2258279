"""Sealing the scoring of one campaign."""

from dataclasses import replace

from workbench.campaign import Campaign
from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.providers import SPECS
from workbench.redaction import as_attachment
from workbench.sealing.assembly import new_protocol
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.inspection import family_notices, inspect
from workbench.sealing.pairing import arrange, sample_of, singles
from workbench.sealing.parts import check_parts
from workbench.sealing.probing import probe_items
from workbench.sealing.scale import score_range
from workbench.sealing.sources import CampaignSource, read_one, read_options
from workbench.sealing.terms import study_terms
from workbench.settings import ProbeSetup, Settings, build_jury
from workbench.store import Store
from workbench.trial import Side


def draft_scoring(store: Store, source: CampaignSource, settings: Settings, setup: ProbeSetup) -> Draft:
    """Reads a campaign, runs its probes, and seals its scoring in memory."""
    judges = build_jury(settings)
    if not judges or judges[0].human:
        raise WorkbenchError("no_judge", "Scoring needs " + setting("judge") + f": {SPECS.removesuffix(' or human')}.")
    imported = read_one(store, source, read_options(store, settings, source), "campaign")
    campaign = imported.campaigns[0]
    sides: dict[Side, Campaign] = {"candidate": campaign}
    ends = settings.range or score_range(None, [campaign])
    protocol = new_protocol(store, settings, study="score", candidate=campaign, judges=judges, ends=ends)
    items = sample_of(singles(campaign), settings.sample, settings.seed)
    held = check_parts(items, sides, protocol)
    probed = probe_items(store, items, sides, protocol, setup)
    attachments = probed.attachments | as_attachment(study_terms(store, protocol, settings, [campaign]))
    seen = inspect(items, sides, protocol, attachments)
    draft = new_draft(
        store,
        protocol,
        arrange(seen.items, protocol.seed, protocol.repeats),
        attachments,
        [campaign],
        name=settings.name,
        stem=f"{campaign.name}-scores",
        named=settings.redact,
        notices=[*imported.notices, *held.notices, *seen.notices, *probed.notices, *family_notices(judges, [campaign])],
    )
    return replace(draft, redactions=seen.redactions, held=held.tasks, probe_results=probed.fresh)
