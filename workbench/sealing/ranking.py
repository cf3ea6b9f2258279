"""Sealing a ranking: a comparison for each candidate, and a study that holds their seals."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import Imported, ReadOptions
from workbench.messages import command, setting
from workbench.protocol import Protocol, Sealed
from workbench.sealing.assembly import revised
from workbench.sealing.comparison import draft_comparison
from workbench.sealing.draft import Draft, new_draft, plain_name
from workbench.sealing.repeating import called, repeats
from workbench.sealing.scale import score_range
from workbench.sealing.sources import CampaignSource, folder_name, read_one, read_options, read_source, split_choice
from workbench.settings import ProbeSetup, Settings
from workbench.store import Store
from workbench.studies.members import MEMBERS, member_sitting
from workbench.studies.ranking import MOST_CANDIDATES


class RankingDraft(NamedTuple):
    """A ranking that is sealed in memory."""

    ranking: Draft
    comparisons: list[Draft]
    """Empty where the ranking is stored already, since they then are too."""


class _Entrant(NamedTuple):
    campaign: Campaign
    folder: str
    """The name of its file's folder, which tells files of one name apart."""
    notices: list[Notice]


def draft_ranking(
    store: Store,
    sources: Sequence[CampaignSource],
    verdicts: Sequence[CampaignSource],
    settings: Settings,
    setup: ProbeSetup,
) -> RankingDraft:
    """Reads the campaigns, the baseline first, and seals each candidate's comparison and their ranking in memory."""
    options = read_options(store, settings, *sources, *verdicts)
    baseline, *candidates = _named_apart(_read(store, sources, options))
    _check([one.campaign.name for one in candidates], len(verdicts))
    # Gains can be set side by side only on one scale, which the scores of a single pair might not give.
    if len({score_range(settings.range, [baseline.campaign, one.campaign]) for one in candidates}) > 1:
        every = [one.campaign for one in (baseline, *candidates)]
        settings = settings.model_copy(update={"range": score_range(None, every)})
    drafts = []
    for one, own in zip(candidates, verdicts or [None] * len(candidates), strict=True):
        old, new = (Imported([side.campaign], [], side.notices) for side in (baseline, one))
        # Its name follows from the ranking's, which follows from its seal. Until then it has one that nothing else has.
        chosen = settings.model_copy(update={"verdicts": own, "name": secrets.token_hex(16)})
        drafts.append(draft_comparison(store, old, new, chosen, setup, options, len(candidates)))
    if not drafts[0].sealed.protocol.judges:
        message = "A ranking needs duels. Name a judge with " + setting("judge") + ", or give " + setting("verdicts")
        raise WorkbenchError("no_judge", message + " for each candidate.")
    protocol = revised(
        drafts[0].sealed.protocol, study="rank", baseline=None, candidate=baseline.campaign.digest, rescored=None
    )
    ranking = new_draft(
        store,
        protocol,
        [],
        {MEMBERS: _member_seals(store, protocol, [draft.sealed for draft in drafts], settings.name)},
        [baseline.campaign],
        name=settings.name,
        stem=f"{baseline.campaign.name}-ranking",
        notices=[],
    )
    return RankingDraft(
        ranking, [] if ranking.stored else [_as_member(store, one, ranking, n) for n, one in enumerate(drafts)]
    )


def _member_seals(store: Store, protocol: Protocol, members: Sequence[Sealed], name: str | None) -> list[str]:
    """Returns the comparisons' seals, or those that the same command gave before a task was forgotten."""
    for stored in map(store.members, called(store, name, protocol)):
        if len(stored) == len(members) and all(map(partial(repeats, store), stored, members)):
            return [one.seal for one in stored]
    return [one.seal for one in members]


def _as_member(store: Store, draft: Draft, ranking: Draft, place: int) -> Draft:
    """Names a comparison after its ranking, and gives it the sitting by which the ranking finds it."""
    sitting = replace(draft.sitting, id=member_sitting(ranking.sitting.id, place))
    stem = f"{ranking.sealed.name[:110]}-{place + 1}-{plain_name(draft.sealed.candidate_name)[:40]}"
    calls = [replace(call, sitting=sitting.id) for call in draft.calls]
    return replace(draft, sealed=replace(draft.sealed, name=store.free_name(stem)), sitting=sitting, calls=calls)


def _read(store: Store, sources: Sequence[CampaignSource], options: ReadOptions) -> list[_Entrant]:
    """Reads the baseline, then the candidates. A file of several campaigns stands for all of them."""
    path, picked = split_choice(sources[0])
    if len(sources) == 1 and picked is not None:
        sources = [*sources, path]
    entrants: list[_Entrant] = []
    for place, source in enumerate(sources):
        role, (path, picked) = f"candidate-{place}" if place else "baseline", split_choice(source)
        alone = picked is not None or (not place and len(sources) > 1)
        read = (read_one if alone else read_source)(store, source, options, role)
        said = [notice for notice in read.notices if notice.code != "several_campaigns"]
        for campaign in read.campaigns:
            if not any(_same(campaign, one.campaign) for one in entrants):
                entrants.append(_Entrant(campaign, folder_name(path), said))
            elif len(read.campaigns) == 1 or not _same(campaign, entrants[0].campaign):
                raise WorkbenchError("bad_setting", f"The campaign {campaign.name} is given twice. Give each once.")
    return entrants


def _same(one: Campaign, other: Campaign) -> bool:
    return (one.name, one.digest) == (other.name, other.digest)


def _named_apart(entrants: list[_Entrant]) -> list[_Entrant]:
    """Tells campaigns of one name apart by their folders, or else by their places."""
    names = Counter(one.campaign.name for one in entrants)
    homes = Counter((one.folder, one.campaign.name) for one in entrants)
    named = []
    for place, one in enumerate(entrants):
        name = one.campaign.name
        if names[name] > 1:
            name = f"{one.folder}-{name}" if one.folder and homes[one.folder, name] == 1 else f"{name}-{place}"
        named.append(one._replace(campaign=replace(one.campaign, name=name)))
    return named


def _check(candidates: Sequence[str], verdict_files: int) -> None:
    if not 2 <= len(candidates) <= MOST_CANDIDATES:
        how = "Rank fewer." if candidates[1:] else "For one, use " + command("compare", app="New comparison") + "."
        message = f"A ranking takes 2 to {MOST_CANDIDATES} candidates besides the baseline, not {len(candidates)}. "
        raise WorkbenchError("bad_setting", message + how)
    if verdict_files and verdict_files != len(candidates):
        message = f" is given {count(verdict_files, 'time')}. Give it once for each candidate, in this order: "
        raise WorkbenchError("bad_setting", setting("verdicts") + message + some(candidates, MOST_CANDIDATES) + ".")
