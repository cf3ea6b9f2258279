"""The bundle: studies with all that their findings rest on, as a zip of plain JSON that anyone can check."""

from workbench.bundles.held import held_names
from workbench.bundles.merging import load_bundle
from workbench.bundles.verification import BundleSource, Verification, verify_target
from workbench.bundles.writing import write_bundle, write_history, write_studies

__all__ = [
    "BundleSource",
    "Verification",
    "held_names",
    "load_bundle",
    "verify_target",
    "write_bundle",
    "write_history",
    "write_studies",
]
