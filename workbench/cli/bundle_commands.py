"""The commands that check and take in bundles."""

from typing import Annotated, Any

import typer

from workbench.cli.terminal import DONE, FAILED, out, out_json, say, show_result
from workbench.shipped import shipped


def verify(target: Annotated[str, typer.Argument(metavar="NAME|FILE.zip")], **flags: Any) -> int:
    """Check the seal and recompute the findings. A bundle needs no key and no workspace."""
    from workbench import api

    result = api.verify(target, workspace=flags["workspace"])
    if flags["json"]:
        out_json(result.to_dict())
    else:
        studies = [f"  {study.name} ({study.seal})\n      {study.summary}" for study in result.studies]
        left_out = [f"Not in the bundle: {'; '.join(result.left_out)}."] if result.left_out and studies else []
        remarks = [f"! {text}" for text in (*result.problems, *(warning.message for warning in result.warnings))]
        remarks += [f"Not checked: {text}" for text in result.unchecked]
        out("\n".join([result.summary, *remarks, *studies, *left_out]))
    return DONE if result.verified else FAILED


def load(file: Annotated[str, typer.Argument(metavar="FILE.zip")], **flags: Any) -> None:
    """Verify a bundle, and add it to the workspace."""
    from workbench import api

    show_result(api.load(file, workspace=flags["workspace"]), flags["json"])


def example(**flags: Any) -> None:
    """Add the example to the workspace: invented campaigns, model-labelled verdicts."""
    from workbench import api

    show_result(api.example(workspace=flags["workspace"]), flags["json"])
    say(f"\nExplore it with `workbench app`. The files that the docs call data/ are in {shipped('data')}.")


COMMANDS = (verify, load, example)
