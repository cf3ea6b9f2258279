"""The examples that ship with the workbench. data/README.md says what they hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from workbench.api.results import Findings, result_of
from workbench.bundles import held_names, load_bundle
from workbench.errors import Notice
from workbench.shipped import shipped
from workbench.store import Store

_BUNDLES = ("example.zip", "simulated.zip", "shop.zip")
"""In the order of loading. The app opens on the newest study, so what a newcomer should see first comes last."""


def add_examples(folder: Path) -> list[Notice]:
    """Loads each example that the workspace lacks in whole or in part, and returns the warnings of loading."""
    notices = []
    for bundle in (shipped("data") / name for name in _BUNDLES):
        with Store(folder) as store:
            held = all(held_names(bundle, store).values())
        if not held:
            notices += load_bundle(bundle, folder)[1]
    return [one for one in notices if one.code != "figure_corrected"]  # nobody here has seen the earlier figures


def example_names(folder: Path) -> dict[str, str]:
    """Maps the examples' studies to their names in the workspace, which differ where a name was taken or changed."""
    with Store(folder, create=False) as store:
        bundles = (held_names(shipped("data") / name, store) for name in _BUNDLES)
        return {name: here for names in bundles for name, here in names.items() if here}


def example_findings(folder: Path, name: str, notices: Sequence[Notice] = ()) -> Findings:
    """Gives the findings of one of the examples' comparisons, by the name that it ships with."""
    here = example_names(folder).get(name, name)
    with Store(folder, create=False) as store:
        return cast(Findings, result_of(store, store.sealed(here), notices))
