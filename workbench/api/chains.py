"""The chain of releases that ends in one comparison."""

from collections.abc import Callable
from pathlib import Path

from workbench.api.results import data_of, result_of
from workbench.store import Store
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain, chain_of, parent_of


def chain_ending_in(folder: Path, found: Comparison, findings: Callable[[str], Comparison] | None = None) -> Chain:
    """Follows a comparison back through those that it continues, and returns them as a chain.

    Only the comparisons that it may continue are analysed. `findings` can supply them by name, as from a cache.
    """
    links = [found]
    with Store(folder, create=False) as store:
        seals = {entry.name: entry.seal for entry in store.studies()}
        findings = findings or (lambda name: data_of(result_of(store, store.sealed(name))))
        while parent := parent_of(links[0], seals, findings):
            links.insert(0, parent)
    return chain_of(links)
