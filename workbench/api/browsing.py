"""Looking without changing anything: a file before it is imported, and what the workspace holds."""

from dataclasses import dataclass
from typing import Any

from workbench.api.results import Workspace, result_of
from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, is_role
from workbench.errors import Notice
from workbench.sealing.sources import CampaignSource, read_options, read_source
from workbench.settings import Settings, given, validated
from workbench.store import Store, workspace_folder
from workbench.studies import Family, family_of


@dataclass(frozen=True)
class Preview:
    campaigns: list[dict[str, Any]]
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
    comparisons: list[Listed]
    scorings: list[Listed]
    audits: list[Listed]
    campaigns: list[dict[str, Any]]


def preview(source: CampaignSource, *, workspace: Workspace = None, **reading: Any) -> Preview:
    settings = validated(Settings, given(reading, "preview"))
    with Store(workspace_folder(workspace), create=False) as store:
        read = read_source(store, source, read_options(store, settings, source), "campaign")
    role = settings.target_role or DEFAULT_TARGET_ROLE
    campaigns = [
        {
            "name": campaign.name,
            "digest": campaign.digest,
            "submissions": [_row(one, role) for one in campaign.submissions.values()],
        }
        for campaign in read.campaigns
    ]
    return Preview(campaigns, read.notices)


def _row(submission: Submission, role: str) -> dict[str, Any]:
    """For a conversation, the last scored turn stands as the output, and the opening turn as a prompt not given."""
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
        "files": [file.path for file in submission.files],
        "failed": submission.failed,
        "withheld": sorted(submission.extra),
    }


def listing(workspace: Workspace = None) -> Listing:
    groups: dict[Family, list[Listed]] = {"comparison": [], "scoring": [], "audit": []}
    groups["helper"] = groups["audit"]  # each row names its kind
    with Store(workspace_folder(workspace), create=False) as store:
        for entry in store.studies():
            kind, result = entry.protocol.study, result_of(store, store.sealed(entry.name))
            listed = Listed(entry.name, kind, entry.seal, entry.created, result.state, result.simulated, result.summary)
            groups[family_of(entry.protocol)].append(listed)
        campaigns = [
            {"name": one.reference, "digest": one.digest, "submissions": one.size} for one in store.campaigns()
        ]
    return Listing(groups["comparison"], groups["scoring"], groups["audit"], campaigns)
