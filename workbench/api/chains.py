"""Releases in their chains: the chain that ends in one comparison, and the workspace's whole history."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from workbench.jobs import own_findings
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain, History, chain_of, history_of, parent_of
from workbench.studies.scoring import Scoring


def chain_ending_in(folder: Path, found: Comparison, findings: Callable[[str], Comparison] | None = None) -> Chain:
    """Follows a comparison back through those that it continues, and returns them as a chain.

    Only the comparisons that it may continue are analysed. `findings` can supply them by name, as from a cache.
    """
    links = [found]
    with Store(folder, create=False) as store:
        seals = {entry.name: entry.seal for entry in store.studies()}
        findings = findings or (lambda name: cast(Comparison, own_findings(store, store.sealed(name))))
        while parent := parent_of(links[0], seals, findings):
            links.insert(0, parent)
    return chain_of(links)


def chain_through(folder: Path, found: Comparison, findings: Callable[[str], Comparison]) -> Chain:
    """Returns a comparison's chain, carried on through the newest of the releases that continue it."""
    with Store(folder, create=False) as store:
        studies = store.studies()
    name, seal = found.name, found.seal
    # A chain's seals cannot form a loop, and later entries win.
    following = {link.seal: one for one in studies if one.protocol.anchor and (link := one.protocol.anchor.parent)}
    while seal in following:
        name, seal = following[seal].name, following[seal].seal
    chain = chain_ending_in(folder, findings(name), findings)
    holds_it = any(release.comparison == found.name for release in chain.releases)
    return chain if holds_it else chain_ending_in(folder, found, findings)


def history_in(store: Store) -> History:
    """Analyses every comparison and scoring in the workspace, and arranges them as a history."""
    names = [one.name for one in store.studies() if family_of(one.protocol) in ("comparison", "scoring")]
    found = [own_findings(store, store.sealed(name)) for name in names]
    comparisons = [one for one in found if isinstance(one, Comparison)]
    return history_of(comparisons, [one for one in found if isinstance(one, Scoring)])
