"""The commands that read and change nothing."""

from typing import Annotated, Any

import typer

from workbench.cli.flags import Name
from workbench.cli.terminal import DONE, FAILED, UNFINISHED, out, out_json, show_result
from workbench.errors import count

_ROWS_PREVIEWED = 5


def preview(file: Annotated[str, typer.Argument(metavar="FILE")], **flags: Any) -> None:
    """Show what would be read from a campaign. Nothing is stored."""
    from workbench.api import browsing
    from workbench.api.types import plain
    from workbench.presentation.facts import aligned

    as_json = flags.pop("json")
    read = browsing.preview(file, **flags)
    if as_json:
        out_json(plain(read))
        return
    for campaign in read.campaigns:
        rows = campaign["submissions"]
        scored = sum(row["score"] is not None for row in rows)
        failed = sum(row["failed"] for row in rows)
        out(f"{campaign['name']}: {count(len(rows), 'submission')}, {scored:,} with a score, {failed:,} failed.")
        for row in rows[:_ROWS_PREVIEWED]:
            cells = [
                (name, _short(value)) for name, value in row.items() if value is not False and value not in (None, [])
            ]
            out("\n" + "\n".join(aligned(cells)))
        out(
            f"\n  ... and {len(rows) - _ROWS_PREVIEWED:,} more; --json gives them all.\n"
            if rows[_ROWS_PREVIEWED:]
            else ""
        )
    for notice in read.warnings:
        out(f"! {notice.message}")


def _short(value: Any) -> str:
    if isinstance(value, list):
        value = ", ".join(str(part.get("name", part["role"])) if isinstance(part, dict) else part for part in value)
    text = " ".join(str(value).split())
    return text if len(text) <= 90 else f"{text[:89]}…"


def show(
    name: Name,
    duel: Annotated[str | None, typer.Option(metavar="KEY", help="Show this duel of a comparison in full.")] = None,
    **flags: Any,
) -> None:
    """Show the findings of a comparison, a ranking, a scoring or an audit."""
    from workbench import api

    workspace = flags["workspace"]
    found = api.show(name, workspace=workspace) if duel is None else api.show(name, duel=duel, workspace=workspace)
    show_result(found, flags["json"], flags["details"])


def list_(
    search: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Only what has these words in its name, campaigns, judges or date."),
    ] = None,
    **flags: Any,
) -> None:
    """List the comparisons, rankings, scorings, audits and campaigns."""
    from workbench.api.browsing import listing
    from workbench.api.types import plain

    held = listing(flags["workspace"], search=search)
    if flags["json"]:
        out_json(plain(held))
        return
    if search and not any(vars(held).values()):
        out(f"Nothing matches {search!r}.")
        return
    if not search and not held.campaigns:
        out("The workspace is empty. Try `workbench example`, or `workbench compare` with your own files.")
        return
    groups = {
        "Rankings": held.rankings,
        "Comparisons": held.comparisons,
        "Scorings": held.scorings,
        "Audits": held.audits,
        "Explanations": held.explanations,
    }
    for title, studies in groups.items():
        if studies:
            lines = (f"  {one.name} ({one.state}, sealed {one.sealed[:10]})\n      {one.summary}" for one in studies)
            out("\n".join([title, *lines, ""]))
    if held.campaigns:
        out("\n".join(["Campaigns", *(f"  {one['name']} ({one['submissions']:,})" for one in held.campaigns)]))


def history(**flags: Any) -> None:
    """Show the releases in their chains, and the judge's runs over time."""
    from workbench import api

    show_result(api.history(workspace=flags["workspace"]), flags["json"], flags["details"])


def gate(name: Name, **flags: Any) -> int:
    """Decide a release, for CI. Exit 0 passes, 1 fails, and 3 cannot decide."""
    from workbench import api

    as_json = flags.pop("json")
    result = api.gate(name, **flags)
    show_result(result, as_json)
    return {"pass": DONE, "fail": FAILED, "undecided": UNFINISHED}[result.decision]


def plan(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Plan from this comparison's own figures.")] = None,
    size: Annotated[list[int] | None, typer.Option(metavar="N", help="A number of tasks. Repeatable.")] = None,
    **flags: Any,
) -> None:
    """Say what gain a number of tasks can detect, and at what price."""
    from workbench.api import planning
    from workbench.api.types import plain
    from workbench.phrases import Figures, dollars

    as_json = flags.pop("json")
    planned = planning.plan(name, sizes=size or planning.SIZES, **flags)
    if as_json:
        out_json(plain(planned))
        return
    figures = Figures(planned.range[1] - planned.range[0])
    out(f"{planned.summary}\n\n{'Tasks':>8}{'Gain':>10}{'Calls':>10}{'Price':>12}")
    for row in planned.rows:
        price = "unknown" if row.cost is None else dollars(row.cost)
        out(f"{row.tasks:>8,}{figures.plain(row.detectable_gain):>10}{row.calls:>10,}{price:>12}")
    if planned.for_gate:
        out(f"\n{planned.for_gate}")


COMMANDS = (preview, show, list_, history, gate, plan)
