"""What the API returns: a class for each kind of result, with a typed attribute for each key of its JSON."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, get_args

from workbench.bundles import Verification
from workbench.errors import Notice, WorkbenchError, some
from workbench.jobs import findings_of
from workbench.messages import for_python
from workbench.presentation.one_duel import FullDuel, justifications
from workbench.protocol import Sealed
from workbench.store import Store, workspace_folder
from workbench.studies import family_of
from workbench.studies.audits.results import Audit, Audits
from workbench.studies.comparison.results import Comparison
from workbench.studies.explain.results import Explanation
from workbench.studies.gate import Gate
from workbench.studies.history import History
from workbench.studies.ranking import Ranking
from workbench.studies.results import StudyFindings, plain
from workbench.studies.scoring import Scoring
from workbench.studies.watch.results import Watch

if TYPE_CHECKING:
    import pandas
    from _typeshed import DataclassInstance

Workspace = str | os.PathLike[str] | None
"""A workspace's folder. None stands for $WORKBENCH_HOME, else ./.workbench."""


class Result:
    """What every result can do. Its attributes are the keys of its command's JSON; `detail` is private."""

    _folder: Path

    @classmethod
    def _of(cls, folder: Path, data: "DataclassInstance") -> Self:
        result = cls(**{field.name: getattr(data, field.name) for field in fields(data)})
        result._folder = folder
        return result

    if TYPE_CHECKING:

        @property
        def summary(self) -> str:
            """The result in a sentence or two."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def to_dict(self) -> dict[str, Any]:
        """Returns what the command prints with `--json`."""
        return dict(plain(self))

    def report(self, path: str | os.PathLike[str], *, text: bool = True, withheld: bool = False) -> Path:
        """Writes a report, and returns its path. A gate's is that of its comparison, with that decision.

        Args:
            path: Ends in .html, .pdf, .md, .json, .csv, .xlsx or .zip, which chooses the format.
            text: False leaves out the submissions, and all that may quote them.
            withheld: True puts traces and other withheld fields in a bundle.
        """
        from workbench.api.reporting import save_report

        if isinstance(self, Audits):
            names = some([audit.name for audit in self.audits])
            raise WorkbenchError("several_studies", f"Report on their comparison, or on one of these audits: {names}.")
        name = None if isinstance(self, History) else name_of(self)
        decided = self if isinstance(self, Gate) else None
        return save_report(self._folder, name, Path(path), text=text, withheld=withheld, decided=decided)

    def __repr__(self) -> str:
        from workbench.presentation.facts import as_text

        return as_text(self, for_python)

    def _repr_html_(self) -> str:
        from workbench.presentation.facts import as_html

        return as_html(self)


class Findings(Result, Comparison):
    """The result of a comparison."""

    def duels_frame(self) -> "pandas.DataFrame":
        """Returns a row for each duel; in a comparison by scores alone, a row for each task's three scores.

        `justifications` holds the judge's reasons, each after a line that says who sat in seat A.
        """
        import pandas

        from workbench.presentation.rows import duel_rows

        rows = duel_rows(self)
        if self.detail.protocol.judges:
            written = self._justifications()
            rows = [{**row, "justifications": written.get(str(row["duel"]), "")} for row in rows]
        return pandas.DataFrame(rows)

    def _justifications(self) -> Mapping[str, str]:
        with Store(self._folder, create=False) as store:
            if store.seal_of(store.current_name(self.name) or "") != self.seal:  # the result has outlived its workspace
                return {}
            first = store.sittings(store.sealed(self.name))[0]
            return justifications(first, store.calls(first.id))


class DuelResult(Result, FullDuel):
    """One duel in full."""


class ExplainResult(Result, Explanation):
    """Why a comparison's duels were won and lost: see `themes`."""


class RankResult(Result, Ranking):
    """The result of ranking several candidates against one baseline: see `candidates`."""


class ScoringResult(Result, Scoring):
    """The result of scoring one campaign."""


class AuditResult(Result, Audit):
    """The result of one audit of the judge."""


class AuditsResult(Result, Audits):
    """The results of every kind of audit, in `audits`."""


class GateResult(Result, Gate):
    """A release gate's decision. It is true only if the gate passed, so `assert` is safe on it."""


class WatchResult(Result, Watch):
    """Whether a study's judge has changed: see `changed`."""


class HistoryResult(Result, History):
    """The workspace's releases in their chains, and its scorings."""


class VerificationResult(Result, Verification):
    """The outcome of verifying. It is true only if everything holds, so `assert` is safe on it."""


StudyResult: TypeAlias = Findings | RankResult | ScoringResult | AuditResult | ExplainResult


def as_result(folder: Path, found: StudyFindings) -> StudyResult:
    """Gives a study's findings their public class. A helper study has none, and gets one here."""
    known = (kind for kind in get_args(StudyResult) if issubclass(kind, type(found)))
    kind: type[StudyResult] = next(known, None) or type(type(found).__name__, (Result, type(found)), {})
    return kind._of(folder, found)


def result_of(store: Store, sealed: Sealed, notices: Sequence[Notice] = ()) -> StudyResult:
    return as_result(store.folder, findings_of(store, sealed, notices))


def name_of(study: str | Result) -> str:
    """Returns a study's name, for which its result may stand."""
    name = getattr(study, "name", None) if isinstance(study, Result) else study
    if not isinstance(name, str):
        raise WorkbenchError("unknown_name", "Give the name of a comparison, a scoring or an audit, or its result.")
    return name


def workspace_of(study: object, workspace: Workspace) -> Path:
    """Returns a result's own workspace unless another is given, since the same name elsewhere may be another study."""
    return study._folder if isinstance(study, Result) and not workspace else workspace_folder(workspace)


def by_name(workspace: Workspace, settings: Mapping[str, object]) -> tuple[Path, dict[str, object]]:
    """Replaces the results among the settings by their names, and returns the workspace that those names are in."""
    results = {key: one for key, one in settings.items() if isinstance(one, Result)}
    folders = {workspace_of(one, workspace).resolve() for one in results.values()}
    if len(folders) > 1:
        message = f"{' and '.join(sorted(results))} are results from two workspaces. They must share one."
        raise WorkbenchError("bad_setting", message)
    names = {key: name_of(one) for key, one in results.items()}
    return workspace_folder(next(iter(folders), workspace)), {**settings, **names}


def sealed_comparison(store: Store, name: str) -> Sealed:
    """Returns the sealed study of this name, and refuses one that is no comparison."""
    sealed = store.sealed(name)
    if family_of(sealed.protocol) != "comparison":
        raise WorkbenchError("not_a_comparison", f"{name} is no comparison. `workbench list` shows those that are.")
    return sealed
