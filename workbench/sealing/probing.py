"""Running the probes before sealing, and reusing results that the workspace has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.campaign import Campaign
from workbench.digest import digest
from workbench.errors import Notice, WorkbenchError, some
from workbench.protocol import Item, Probe
from workbench.question import ProbeResult
from workbench.store import Store
from workbench.trial import Side


@dataclass(frozen=True)
class ProbeSetup:
    """The operator's side of probing, which no file can set."""

    sandbox: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `Sandbox`."""
    progress: Callable[[int, int], None] | None = None


class Probed(NamedTuple):
    attachments: dict[str, Any]
    fresh: dict[str, list[ProbeResult]]
    """Results worth keeping, by tag."""
    notices: list[Notice]


def probe_items(
    store: Store,
    items: Sequence[Item],
    campaigns: Mapping[Side, Campaign],
    probes: Sequence[Probe],
    role: str,
    setup: ProbeSetup,
) -> Probed:
    if not probes:
        return Probed({}, {}, [])
    from workbench.probes import Sandbox, run_probes

    _check(probes, campaigns)
    sandbox = Sandbox(**setup.sandbox, hide=(store.folder,))
    identity = digest([sandbox.identity, role])
    results: dict[str, dict[str, list[ProbeResult]]] = {}
    fresh: dict[str, list[ProbeResult]] = {}
    for side, campaign in campaigns.items():
        keys = sorted({getattr(item, side) for item in items if item.candidate is not None})
        submissions = [campaign.submissions[key] for key in keys]
        tags = {}
        for one in submissions:
            own = [(probe.name, probe.command) for probe in probes if probe.tasks is None or one.task_id in probe.tasks]
            tags[one.key] = digest([identity, own, one.output, one.messages, one.files])
        known = {key: found for key, tag in tags.items() if (found := fresh.get(tag) or store.probe_results(tag))}
        waiting = [one for one in submissions if one.key not in known]
        ran = run_probes(waiting, probes, sandbox, setup.progress, role) if waiting else {}
        fresh |= {tags[key]: found for key, found in ran.items() if found and _lasting(found)}
        results[side] = {key: found for key, found in (known | ran).items() if found}
    as_json = {
        side: {key: [list(result) for result in found] for key, found in own.items()} for side, own in results.items()
    }
    every = [result for own in results.values() for found in own.values() for result in found]
    return Probed({"probes": as_json}, fresh, _warnings(probes, every))


def _lasting(results: Sequence[ProbeResult]) -> bool:
    """A probe that could not run may run next time."""
    return all(result.status != "could_not_run" for result in results)


def _check(probes: Sequence[Probe], campaigns: Mapping[Side, Campaign]) -> None:
    known = {one.task_id for campaign in campaigns.values() for one in campaign.submissions.values()}
    seen: set[tuple[str, str]] = set()
    for probe in probes:
        if unknown := set(probe.tasks or ()) - known:
            raise WorkbenchError("bad_setting", f"The probe {probe.name} names unknown tasks: {some(sorted(unknown))}.")
        covered = {(probe.name, task_id) for task_id in probe.tasks or known}
        if covered & seen:
            raise WorkbenchError("bad_setting", f"Two probes for one task are both named {probe.name}. Rename one.")
        seen |= covered


def _warnings(probes: Sequence[Probe], results: Sequence[ProbeResult]) -> list[Notice]:
    notices = []
    for name in dict.fromkeys(probe.name for probe in probes):
        own = [result for result in results if result.name == name]
        if own and not any(result.status == "passed" for result in own):
            ending = own[0].output.strip().rpartition("\n")[2][-200:]
            message = (
                f"The probe {name} passes nowhere, so the fault may be its own. One log ends: {ending or '(nothing)'}"
            )
            notices.append(Notice("probe_fails_everywhere", message))
    return notices
