"""The links from a protocol to other studies, and finding a study again after it or one of those was renamed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from workbench.digest import short
from workbench.protocol import Frozen, Link, Sealed
from workbench.store import Store, StudyEntry

Model = TypeVar("Model", bound=Frozen)


def links_of(model: Frozen) -> Iterator[Link]:
    """Yields every link in a protocol, whichever field holds it."""
    if isinstance(model, Link):
        yield model
    for _, value in model:
        for part in value if isinstance(value, tuple) else (value,):
            if isinstance(part, Frozen):
                yield from links_of(part)


def nameless(model: Model) -> Model:
    """Returns a protocol whose links hold only their seals."""
    changed: dict[str, object] = {field: nameless(value) for field, value in model if isinstance(value, Frozen)}
    return model.model_copy(update=changed | ({"name": ""} if isinstance(model, Link) else {}))


def find_renamed(store: Store, forms: Sequence[Sealed], name: str | None) -> Sealed | None:
    """Finds the study that a command sealed before a rename, so that the same command resumes it and pays nothing.

    `forms` are the seals that the command may give now, and `name` is the name that it gives, if any.
    """
    if not store.has_renamed():
        return None
    former, wanted = store.former_names(), [nameless(one.protocol) for one in forms]
    for entry in store.studies():
        alike = entry.protocol.attachments == wanted[0].attachments and nameless(entry.protocol) in wanted
        if alike and is_called(entry, name, former):
            return store.sealed(entry.name)
    return None


def is_called(entry: StudyEntry, name: str | None, former: Mapping[str, str]) -> bool:
    """Tells whether a study has or had this name or, for None, the name that its seal gave it."""
    names = entry.names(former)
    return name in names if name else any(one.endswith(f"-{short(entry.seal)}") for one in names)
