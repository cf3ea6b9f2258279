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
    """Add the examples to the workspace: one with model-labelled verdicts, and one simulated."""
    from workbench import api
    from workbench.api import examples
    from workbench.api.workspace import workspace_folder
    from workbench.presentation.tour import FIRST, tour

    folder = workspace_folder(flags["workspace"])
    if flags["json"]:
        show_result(api.example(workspace=folder), as_json=True)
    else:
        found = examples.example_findings(folder, FIRST, examples.add_examples(folder))
        show_result(found, as_json=False, details=flags["details"])
    say("\nExplore the examples with `workbench app`, in this order:")
    for stop in tour(examples.example_names(folder)):
        say(f"  {stop.comparison:<14}  {stop.meaning}")
    say(f"The files that the docs call data/ are in {shipped('data')}.")


COMMANDS = (verify, load, example)
