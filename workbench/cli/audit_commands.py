"""The command that tests the judge."""

from typing import Annotated, Any

import typer

from workbench.cli.progress import Meter
from workbench.cli.terminal import DONE, UNFINISHED, say, show_result
from workbench.errors import count
from workbench.studies import AUDIT_KINDS

Kind = Annotated[str, typer.Argument(metavar="KIND", help=f"{', '.join(AUDIT_KINDS)}, or all.")]
Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="A campaign (audited in scores), or a comparison (in duel points).")
]


def audit(kind: Kind, target: Target, **flags: Any) -> int:
    """Test the judge on your own data. The same command again resumes."""
    from workbench.api.auditing import audit_run
    from workbench.cli.invocation import Invocation, warn_before_paying
    from workbench.presentation.protocol import held_facts, judge_sees

    call = Invocation(flags)
    run = audit_run(kind, target, call.folder, call.values)
    run.check()
    if run.pending:
        asking = [job for job in run.jobs if job.pending]
        protocol, held = asking[-1].sealed.protocol, asking[-1].draft.held if asking[-1].draft else {}
        facts = [("Scored role", protocol.target_role), ("Judge sees", judge_sees(protocol))]
        say("\n".join(f"{name}: {value}" for name, value in facts + held_facts(protocol, held)))
        warn_before_paying([job.sealed for job in asking])
        if waiting := sum(len(plan.rewrites.pending) for plan in run.plans if plan.rewrites and not plan.write):
            say(f"The scaffolding audit is sealed after {count(waiting, 'rewrite')}. The quote covers both steps.")
        call.consent(run.quote(), run.options)
    with Meter("Judging") as meter:
        run.options = run.options.model_copy(update={"progress": meter})
        result = run.run()
    show_result(result, call.as_json, call.details)
    if kind == "all" and not call.as_json:
        say("\n`workbench show NAME` gives one audit in full; the names are in brackets.")
    return DONE if run.finished else UNFINISHED


COMMANDS = (audit,)
