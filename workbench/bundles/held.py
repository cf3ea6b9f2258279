"""Tells whether a workspace holds a bundle already, which is far quicker than to load it again."""

from pathlib import Path
from zipfile import ZipFile

from workbench.bundles.layout import MANIFEST, Manifest
from workbench.store import Store


def held_names(bundle: Path, store: Store) -> dict[str, str | None]:
    """Maps the names of a bundle's studies to their names in the store: None where a sitting or its text is missing.

    It reads the manifest alone and verifies nothing, so it is only for the bundles that ship with the workbench.
    """
    with ZipFile(bundle) as archive:
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    names = {}
    for study in manifest.studies:
        whole = all(store.owner_of(one.id) and not store.calls_without_text(one.id) for one in study.sittings)
        names[study.name] = store.owner_of(study.sittings[0].id) if whole else None
    return names
