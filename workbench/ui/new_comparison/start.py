"""What the form holds before the user touches it: the operator's settings, or those of a comparison to amend."""

from dataclasses import dataclass, field

from workbench.api.amending import settings_to_amend
from workbench.api.top_two import top_two
from workbench.api.types import CampaignEntry
from workbench.protocol import Judge, Probe
from workbench.settings import Settings
from workbench.ui import session
from workbench.ui.new_comparison.memory import form_key
from workbench.ui.sharing import setup


@dataclass(frozen=True)
class Start:
    """The form's initial values."""

    key: str
    """Begins every widget's key, so that another start gives another form."""
    settings: Settings
    judges: tuple[Judge, ...]
    campaigns: dict[str, CampaignEntry] = field(default_factory=dict)
    """By side."""
    imported: bool = False
    probes: tuple[Probe, ...] = ()
    judge_key: str | None = None
    """This and the next two replace `key` for what is carried over from an anchor."""
    rubric_key: str | None = None
    parts_key: str | None = None


def start_from(amends: str | None, rescore: bool = False) -> Start:
    """Begins with the operator's settings, or with those of the comparison that `amends` names."""
    if not amends:
        return Start(form_key("new"), Settings.model_validate(setup.defaults), setup.judges, probes=setup.probes)
    before = settings_to_amend(session.workspace(), amends, rescore=rescore)
    protocol = before.sealed.protocol
    key, imported = form_key(f"amend {before.sealed.seal} {rescore}"), protocol.imported and not rescore
    return Start(key, before.settings, before.judges, before.campaigns, imported, protocol.probes)


def start_from_ranking(name: str) -> Start:
    """Begins with a ranking's settings and its top two candidates."""
    duel = top_two(session.workspace(), name)
    key = form_key(f"top {duel.sealed.seal}")
    return Start(key, duel.settings, duel.judges, duel.campaigns, probes=duel.sealed.protocol.probes)
