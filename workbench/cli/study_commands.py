"""The commands that seal studies and ask judges."""

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from workbench.cli.flags import Name
from workbench.cli.terminal import DONE, FAILED, UNFINISHED, out, out_json, say, show_result

if TYPE_CHECKING:
    from workbench.studies.watch.results import Watch

Baseline = Annotated[str, typer.Argument(metavar="BASELINE", help="A file, a folder, or a campaign in the workspace.")]
Candidate = Annotated[
    str | None,
    typer.Argument(
        metavar="CANDIDATE", help="Not needed if the first file holds both, or to duel a ranking's top two."
    ),
]


def compare(baseline: Baseline, candidate: Candidate = None, **flags: Any) -> int:
    """Seal, run and show a comparison. The same command again resumes it. A ranking's name duels its top two."""
    from workbench.api.jobs import comparison_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = call.draft(lambda values: comparison_job(baseline, candidate, call.folder, values))
    return call.finish(job, call.run(job))


def seal(baseline: Baseline, candidate: Candidate = None, **flags: Any) -> None:
    """Import, pair and seal a comparison, and say what running it would cost."""
    from workbench.api.jobs import comparison_job
    from workbench.api.types import plain
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = call.draft(lambda values: comparison_job(baseline, candidate, call.folder, values))
    quote = job.quote()
    call.store(job)
    if call.as_json:
        out_json(plain(job.result()) | {"quote": asdict(quote)})
        return
    for notice in job.sealed.notices:
        say(f"! {notice.message}")
    name = job.sealed.name
    step = "vote on the Review page" if job.sealed.protocol.by_people else f"workbench run {shlex.quote(name)}"
    out(f"Sealed {name} as {job.sealed.seal}\nTo come: {quote}\nNext: {step}")


def rank(
    baseline: Baseline,
    candidates: Annotated[
        list[str] | None,
        typer.Argument(metavar="CANDIDATE...", help="Up to 20. A file of several campaigns stands for all of them."),
    ] = None,
    verdicts: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Verdicts made elsewhere: once for each candidate, in their order."),
    ] = None,
    **flags: Any,
) -> int:
    """Compare several candidates with one baseline, and say which could be best. The same command again resumes."""
    from workbench.api.ranking import ranking_job
    from workbench.cli.invocation import Invocation, warn_before_paying
    from workbench.presentation.facts import aligned
    from workbench.presentation.protocol import draft_ranking_facts

    call, sources = Invocation(flags), [baseline, *(candidates or ())]
    job = call.probed(lambda values: ranking_job(sources, verdicts or (), call.folder, values))
    if job.drafts:
        say("\n".join(aligned(draft_ranking_facts([(one.sealed, one.redactions) for one in job.drafts]))))
        warn_before_paying([one.sealed for one in job.drafts])
    return call.finish(job, call.run(job))


def run(
    name: Name,
    again: Annotated[bool, typer.Option("--again", help="Start a new run of the same questions.")] = False,
    sample: Annotated[int | None, typer.Option(metavar="N", help="With --again: a seeded sample of the tasks.")] = None,
    sitting: Annotated[int | None, typer.Option(metavar="N", help="The number of the run to go on with.")] = None,
    **flags: Any,
) -> int:
    """Ask the judge the questions that have no answer yet."""
    from workbench.api.jobs import sitting_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = sitting_job(name, call.folder, call.values, again=again, sample=sample, sitting=sitting)
    return call.finish(job, call.run(job))


def watch(
    name: Name,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Ask a fresh sample of this many tasks.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Accept today's judge as the new normal.")] = False,
    **flags: Any,
) -> int:
    """Ask again, and test whether the judge has changed. Exit status 1 means that it has."""
    from workbench.api.watching import watch_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = watch_job(name, call.folder, call.values, sample=sample, reset=reset)
    found = cast("Watch", call.run(job))
    show_result(found, call.as_json)
    return FAILED if found.changed else DONE if found.state == "complete" else UNFINISHED


def explain(name: Name, **flags: Any) -> int:
    """Find themes in the judge's reasons for the wins and the losses. The same command again resumes."""
    from workbench.api.explaining import explain_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = explain_job(name, call.folder, call.values)
    status = call.finish(job, call.run(job))
    if job.finished and not call.as_json:
        say(f"\nTo read a duel: `workbench show {shlex.quote(name)} --duel KEY`. --json lists each theme's duels.")
    return status


def bridge(comparison: Name, **flags: Any) -> int:
    """Ask a comparison's questions of another judge or under another rubric, so that its chain can go on."""
    from workbench.api.bridging import bridge_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = call.draft(lambda values: bridge_job(comparison, call.folder, values))
    return call.finish(job, call.run(job))


def score(
    campaign: Annotated[str, typer.Argument(metavar="CAMPAIGN", help="A file, a folder, or a stored campaign.")],
    save_as: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the campaign with these scores, to use as a baseline.")
    ] = None,
    **flags: Any,
) -> int:
    """Give blind absolute scores to one campaign."""
    from workbench.api.commands import save_scores
    from workbench.api.jobs import scoring_job
    from workbench.cli.invocation import Invocation

    call = Invocation(flags)
    job = call.draft(lambda values: scoring_job(campaign, call.folder, values, save_as))
    result = save_scores(job.folder, call.run(job), save_as)
    if job.finished and save_as:
        say(f"Saved with its scores as the campaign {save_as}.")
    status = call.finish(job, result)
    if job.finished and not call.as_json:
        say(f"\nFor each submission's score: `workbench report {shlex.quote(result.name)} -o scores.csv`.")
    return status


def labels(name: Name, file: Annotated[str, typer.Argument(metavar="FILE")], **flags: Any) -> None:
    """Add people's labels to a comparison."""
    from workbench import api

    as_json, details = flags.pop("json"), flags.pop("details")
    show_result(api.labels(name, file, **flags), as_json, details)


COMMANDS = (compare, seal, rank, run, watch, bridge, explain, score, labels)
