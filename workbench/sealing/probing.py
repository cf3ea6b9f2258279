"""Running the probes before sealing, and reusing results that the workspace has."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from workbench.campaign import Campaign, Submission
from workbench.digest import digest
from workbench.errors import Notice, WorkbenchError, some
from workbench.protocol import Item, Probe, Protocol
from workbench.question import ProbeResult
from workbench.settings import ProbeSetup
from workbench.store import Store
from workbench.trial import Side

Results = dict[Side, dict[str, list[ProbeResult]]]
"""By side, then submission."""


class Probed(NamedTuple):
    """The probes' results, as an attachment to seal."""

    attachments: dict[str, Any]
    fresh: dict[str, list[ProbeResult]]
    """Results worth keeping, by tag."""
    notices: list[Notice]


def probe_items(
    store: Store, items: Sequence[Item], campaigns: Mapping[Side, Campaign], protocol: Protocol, setup: ProbeSetup
) -> Probed:
    """Runs the probes on each submission of the items for which the workspace has no results yet."""
    probes, role = protocol.probes, protocol.target_role
    if not probes:
        return Probed({}, {}, [])
    from workbench.probes import Sandbox, run_probes

    _check(probes, campaigns)
    sandbox = Sandbox(
        mounts=setup.probe_mount,
        command=setup.sandbox_command,
        unsandboxed=setup.unsandboxed,
        timeout=setup.probe_timeout,
        memory_mb=setup.probe_memory,
        hide=(store.folder,),
    )
    identity = digest([sandbox.identity, role])
    results: Results = {}
    fresh: dict[str, list[ProbeResult]] = {}
    for side, campaign in campaigns.items():
        keys = sorted({getattr(item, side) for item in items if item.candidate is not None})
        submissions = [campaign.submissions[key] for key in keys if campaign.submissions[key].has_text]
        tags = {one.key: _tag(one, probes, identity) for one in submissions}
        known = {key: found for key, tag in tags.items() if (found := fresh.get(tag) or store.probe_results(tag))}
        waiting = [one for one in submissions if one.key not in known]
        ran = run_probes(waiting, probes, sandbox, setup.probe_progress, role) if waiting else {}
        fresh |= {tags[key]: found for key, found in ran.items() if found and _lasting(found)}
        results[side] = {key: found for key, found in (known | ran).items() if found}
    return Probed({"probes": _as_json(results)}, fresh, _warnings(probes, results))


def _as_json(results: Results) -> dict[Side, dict[str, list[list[object]]]]:
    return {side: {key: list(map(list, found)) for key, found in own.items()} for side, own in results.items()}


def _tag(submission: Submission, probes: Sequence[Probe], sandbox: str) -> str:
    """Digests all that a submission's results depend on, so that they can be reused."""
    own = [(probe.name, probe.command) for probe in probes if probe.tasks is None or submission.task_id in probe.tasks]
    return digest([sandbox, own, submission.output, submission.messages, submission.files])


def _lasting(results: Sequence[ProbeResult]) -> bool:
    """Tells whether results are worth keeping. A probe that could not run may run next time."""
    return all(result.status != "could_not_run" for result in results)


def _check(probes: Sequence[Probe], campaigns: Mapping[Side, Campaign]) -> None:
    """Refuses probes that name unknown tasks, or that share a name on one task."""
    known = {one.task_id for campaign in campaigns.values() for one in campaign.submissions.values()}
    seen: set[tuple[str, str]] = set()
    for probe in probes:
        if unknown := set(probe.tasks or ()) - known:
            raise WorkbenchError("bad_setting", f"The probe {probe.name} names unknown tasks: {some(sorted(unknown))}.")
        covered = {(probe.name, task_id) for task_id in probe.tasks or known}
        if covered & seen:
            raise WorkbenchError("bad_setting", f"Two probes for one task are both named {probe.name}. Rename one.")
        seen |= covered


def _warnings(probes: Sequence[Probe], results: Results) -> list[Notice]:
    notices, every = [], [result for own in results.values() for found in own.values() for result in found]
    for name in dict.fromkeys(probe.name for probe in probes):
        own = [result for result in every if result.name == name]
        if own and not any(result.status == "passed" for result in own):
            ending = own[0].output.strip().rpartition("\n")[2][-200:]
            message = (
                f"The probe {name} passes nowhere, so the fault may be its own. One log ends: {ending or '(nothing)'}"
            )
            notices.append(Notice("probe_fails_everywhere", message))
    return notices
