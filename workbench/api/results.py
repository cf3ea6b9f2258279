"""What the API returns."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import Notice, WorkbenchError
from workbench.jobs import findings_of
from workbench.protocol import Sealed
from workbench.store import Store, workspace_folder
from workbench.studies import family_of
from workbench.studies.results import plain

if TYPE_CHECKING:
    import pandas

Workspace = str | os.PathLike[str] | None


class Result:
    """The answer of a command. It has an attribute for each key of that command's JSON."""

    def __init__(self, folder: Path, data: Any) -> None:
        self._folder = folder
        self._data = data

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._keys():
            raise AttributeError(f"This result has no {name!r}.")
        return getattr(self._data, name)

    def __bool__(self) -> bool:
        """False for a gate that did not pass and for a failed verification, so that `assert` is safe on them."""
        return bool(self._data)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._keys()]

    def _keys(self) -> list[str]:
        return [field.name for field in fields(self._data) if field.name != "detail"]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dict(plain(self._data))

    def report(self, path: str | os.PathLike[str], *, text: bool = True, withheld: bool = False) -> Path:
        """Writes a report in the format that the suffix names.

        `text=False` leaves out the submissions' text. `withheld=True` puts traces and other fields in a bundle.
        """
        from workbench.api.reporting import write_report

        return write_report(self, Path(path), text=text, withheld=withheld)

    def __repr__(self) -> str:
        from workbench.presentation.facts import as_text

        return as_text(self._data)

    def _repr_html_(self) -> str:
        from workbench.presentation.facts import as_html

        return as_html(self._data)


class Findings(Result):
    """A comparison's result."""

    def duels_frame(self) -> "pandas.DataFrame":
        """One row for each duel; in a comparison by scores alone, for each task's three scores."""
        import pandas

        from workbench.presentation.rows import duel_rows

        return pandas.DataFrame(duel_rows(self._data))


def data_of(result: Result) -> Any:
    """The whole record behind a result, with the detail that pages and reports draw on."""
    return result._data


def folder_of(result: Result) -> Path:
    return result._folder


def result_of(store: Store, sealed: Sealed, notices: Sequence[Notice] = ()) -> Result:
    """`notices` say how a run has just ended."""
    return as_result(store.folder, findings_of(store, sealed, notices))


def as_result(folder: Path, data: Any) -> Result:
    return (Findings if hasattr(data, "verdict") else Result)(folder, data)


def name_of(study: str | Result) -> str:
    """A result stands for its study."""
    name = study.name if isinstance(study, Result) and hasattr(study, "name") else study
    if not isinstance(name, str):
        raise WorkbenchError("unknown_name", "Give the name of a comparison, a scoring or an audit, or its result.")
    return name


def workspace_of(study: object, workspace: Workspace) -> Path:
    """A result's own, unless another is given: the same name elsewhere may be another study."""
    return folder_of(study) if isinstance(study, Result) and not workspace else workspace_folder(workspace)


def by_name(workspace: Workspace, settings: Mapping[str, Any]) -> tuple[Path, dict[str, Any]]:
    """The workspace and the settings, where a result stands for the study that is continued or amended."""
    results = {key: one for key in ("anchor", "amends") if isinstance(one := settings.get(key), Result)}
    folders = {workspace_of(one, workspace).resolve() for one in results.values()}
    if len(folders) > 1:
        raise WorkbenchError("bad_setting", "anchor and amends are results from two workspaces. They must share one.")
    return workspace_folder(next(iter(folders), workspace)), {
        **settings,
        **{key: name_of(one) for key, one in results.items()},
    }


def sealed_comparison(store: Store, name: str) -> Sealed:
    sealed = store.sealed(name)
    if family_of(sealed.protocol) != "comparison":
        raise WorkbenchError("not_a_comparison", f"{name} is no comparison. `workbench list` shows those that are.")
    return sealed
