"""Looking without changing anything: a file before it is imported, and what the workspace holds."""

from dataclasses import dataclass
from typing import Any, TypedDict

from workbench.api.results import Workspace
from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, is_role
from workbench.errors import Notice
from workbench.jobs import own_findings
from workbench.sealing.sources import CampaignSource, read_options, read_source
from workbench.settings import Settings, given, validated
from workbench.store import Store, workspace_folder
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


def listing(workspace: Workspace = None) -> Listing:
    """Lists the workspace's studies, each with its summary, and its campaigns."""
    groups: dict[Family, list[Listed]] = {"comparison": [], "ranking": [], "scoring": [], "audit": []}
    groups["helper"] = groups["audit"]  # each row names its kind
    explanations: list[Listed] = []
    with Store(workspace_folder(workspace), create=False) as store:
        for entry in store.studies():
            kind, result = entry.protocol.study, own_findings(store, store.sealed(entry.name))
            listed = Listed(entry.name, kind, entry.seal, entry.created, result.state, result.simulated, result.summary)
            (explanations if kind in (PROPOSAL, TAGGING) else groups[family_of(entry.protocol)]).append(listed)
        campaigns: list[ListedCampaign] = [
            {"name": one.reference, "digest": one.digest, "submissions": one.size} for one in store.campaigns()
        ]
    return Listing(groups["comparison"], groups["scoring"], groups["audit"], explanations, groups["ranking"], campaigns)
