"""Looking without changing anything: a file before it is imported, and what the workspace holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from workbench.api.results import Workspace
from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, is_role
from workbench.errors import Notice
from workbench.jobs import own_findings
from workbench.sealing.sources import CampaignSource, read_options, read_source
from workbench.settings import Settings, given, validated
from workbench.store import Store, StudyEntry, workspace_folder
from workbench.studies import Family, family_of
from workbench.studies.explain.asking import PROPOSAL, TAGGING


class PreviewedCampaign(TypedDict):
    name: str
    digest: str
    submissions: list[dict[str, Any]]


class ListedCampaign(TypedDict):
    name: str
    digest: str
    submissions: int


@dataclass(frozen=True)
class Preview:
    """What would be read from a file. The fields are the keys of `preview`'s JSON."""

    campaigns: list[PreviewedCampaign]
    warnings: list[Notice]


@dataclass(frozen=True)
class Listed:
    name: str
    kind: str
    seal: str
    sealed: str
    state: str
    simulated: bool
    summary: str


@dataclass(frozen=True)
class Listing:
    """What a workspace holds. The fields are the keys of `list`'s JSON."""

    comparisons: list[Listed]
    scorings: list[Listed]
    audits: list[Listed]
    explanations: list[Listed]
    rankings: list[Listed]
    campaigns: list[ListedCampaign]


def preview(source: CampaignSource, *, workspace: Workspace = None, **reading: object) -> Preview:
    """Reads a campaign as a comparison would, and stores nothing."""
    settings = validated(Settings, given(reading, "preview"))
    with Store(workspace_folder(workspace), create=False) as store:
        read = read_source(store, source, read_options(store, settings, source), "campaign")
    role = settings.target_role or DEFAULT_TARGET_ROLE
    campaigns: list[PreviewedCampaign] = [
        {
            "name": campaign.name,
            "digest": campaign.digest,
            "submissions": [_row(one, role) for one in campaign.submissions.values()],
        }
        for campaign in read.campaigns
    ]
    return Preview(campaigns, read.notices)


def _row(submission: Submission, role: str) -> dict[str, Any]:
    """Describes a submission. A conversation's last scored turn is its output, and its opening turn its prompt."""
    turns = submission.messages
    scored = [turn.content for turn in turns if is_role(turn, role)]
    opening = turns[0].content if turns and not is_role(turns[0], role) else None
    optional = ("sample", "revised_prompt", "reference", "category", "cluster", "model", "trace")
    return {
        "task_id": submission.task_id,
        "prompt": opening if submission.prompt is None else submission.prompt,
        "output": scored[-1] if scored else submission.output,
        "score": submission.score,
        **{name: getattr(submission, name) for name in optional},
        "messages": [turn._asdict() for turn in turns],
        "system": submission.system,
        "context": list(submission.context),
        "tool_calls": [call._asdict() for call in submission.tool_calls],
        "task_rubric": submission.task_rubric,
        "files": [file.path for file in submission.files],
        "failed": submission.failed,
        "withheld": sorted(submission.extra),
    }


def matches(search: str | None, *texts: str | None) -> bool:
    """Tells whether each word of a search is in one of the texts, in any letter case."""
    whole = "\n".join(filter(None, texts)).casefold()
    return all(word in whole for word in (search or "").casefold().split())


def searched_words(entry: StudyEntry, former_names: Mapping[str, str]) -> list[str | None]:
    """Lists what a search looks at in a study, none of which needs its findings."""
    judges = (judge.label for judge in entry.protocol.judges)
    return [*entry.names(former_names), entry.baseline_name, entry.candidate_name, *judges, entry.created[:10]]


def listing(workspace: Workspace = None, *, search: str | None = None) -> Listing:
    """Lists the workspace's studies, each with its summary, and its campaigns.

    Args:
        workspace: The folder that holds all state.
        search: Keeps only what has all these words in its name, a former name, its campaigns, judges or date.
    """
    groups: dict[Family, list[Listed]] = {"comparison": [], "ranking": [], "scoring": [], "audit": []}
    groups["helper"] = groups["audit"]  # each row names its kind
    explanations: list[Listed] = []
    with Store(workspace_folder(workspace), create=False) as store:
        former = store.former_names()
        for entry in (one for one in store.studies() if matches(search, *searched_words(one, former))):
            kind, result = entry.protocol.study, own_findings(store, store.sealed(entry.name))
            listed = Listed(entry.name, kind, entry.seal, entry.created, result.state, result.simulated, result.summary)
            (explanations if kind in (PROPOSAL, TAGGING) else groups[family_of(entry.protocol)]).append(listed)
        campaigns: list[ListedCampaign] = [
            {"name": one.reference, "digest": one.digest, "submissions": one.size}
            for one in store.campaigns()
            if matches(search, one.reference)
        ]
    return Listing(groups["comparison"], groups["scoring"], groups["audit"], explanations, groups["ranking"], campaigns)
