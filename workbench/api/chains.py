"""The chain of releases that ends in one comparison."""

from collections.abc import Callable
from pathlib import Path

from workbench.api.results import data_of, result_of
from workbench.store import Store
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain, chain_of


def chain_ending_in(folder: Path, found: Comparison, findings: Callable[[str], Comparison] | None = None) -> Chain:
    """Analyses only the comparisons that `found` continues. `findings` can supply them by name, as from a cache."""
    links = [found]
    with Store(folder, create=False) as store:
        while (anchor := links[0].detail.protocol.anchor) and (parent := anchor.parent):
            # A bundle may have been loaded under another name, or without the comparison before it.
            names = [entry.name for entry in store.studies() if entry.seal == parent.seal]
            if not names:
                break
            name = parent.name if parent.name in names else names[0]
            links.insert(0, findings(name) if findings else data_of(result_of(store, store.sealed(name))))
    return chain_of(links)
