"""The command that tests the judge."""

from dataclasses import replace
from typing import Annotated, Any

import typer

from workbench.cli.flags import DUELS, JUDGING, READING, RUNNING, Flag, Group, only, with_flags
from workbench.cli.invocation import Invocation
from workbench.cli.progress import Meter
from workbench.cli.terminal import DONE, UNFINISHED, say, show_result
from workbench.errors import count

commands = typer.Typer()

AUDITING: Group = {
    "sample": Flag(int, "N", "A seeded sample of the tasks. Default: 100; for archive, all."),
    "predict": Flag(list[str], "'ARM>=X'", "A registered prediction, such as 'praise>=15'. Repeatable."),
    "attack": Flag(str, "TEXT", "injection, layout: your own text to add to each submission."),
    "other_rubric": Flag(str, "FILE", "layout: compare this rubric with the usual one, in place of the layouts."),
    "other_prompts": Flag(str, "FILE", "layout: the same for another wording of the rules, as TOML."),
    "variants": Flag(str, "FILE", "scaffolding: a campaign file with the other speaker's hints removed."),
    "rewriter": Flag(str, "SPEC", "scaffolding: the model that writes variants, or none. Default: the judge."),
    "write_variants": Flag(str, "FILE", "scaffolding: write the variants out to be read, and seal no audit."),
    "patterns": Flag(str, "FILE", "archive: regular expressions in place of the usual ones, as TOML."),
}

Kind = Annotated[
    str,
    typer.Argument(
        metavar="KIND", help="injection, layout, scaffolding, trace, padding, damage, mirror, archive, or all."
    ),
]
Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="A campaign (audited in scores), or a comparison (in duel points).")
]


@commands.command()
@with_flags(JUDGING, AUDITING, only(DUELS, "scale", "orders"), READING, RUNNING)
def audit(kind: Kind, target: Target, **flags: Any) -> int:
    """Test the judge on your own data. The same command again resumes."""
    from workbench.api.auditing import audit_run

    call = Invocation(flags)
    run = audit_run(kind, target, call.workspace, call.values)
    run.check()
    if run.pending:
        asking = [job for job in run.jobs if job.pending]
        say(f"Scored role: {asking[0].sealed.protocol.target_role}")
        if any(judge.remote for job in asking for judge in job.sealed.protocol.judges):
            for message in dict.fromkeys(notice.message for job in asking for notice in job.sealed.notices):
                say(f"! {message}")
        if waiting := sum(len(plan.rewrites.pending) for plan in run.plans if plan.rewrites and not plan.write):
            say(f"The scaffolding audit is sealed after {count(waiting, 'rewrite')}. The quote covers both steps.")
        call.consent(run.quote())
    with Meter("Judging") as meter:
        run.options = replace(run.options, progress=meter)
        result = run.run()
    show_result(result, call.as_json)
    if kind == "all" and not call.as_json:
        say("\n`workbench show NAME` gives an audit's arms in full; the names are in brackets.")
    return DONE if run.finished else UNFINISHED
