"""The shape of a watch's findings. Every field but `detail` is a key of the JSON."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.errors import Notice
from workbench.stats.betting import Family
from workbench.stats.estimate import Estimate
from workbench.studies.results import State
from workbench.trial import Sitting

Change = Family | Literal["model"]


class Scatter(NamedTuple):
    """The average distance between two answers to one question: both from before a change, and one from each side."""

    duels: bool
    before: float | None
    across: float


class NewModel(NamedTuple):
    """A model that a judge's replies named for the first time."""

    sitting: Sitting
    judge: str
    model: str
    earlier: list[str]


@dataclass(frozen=True, slots=True)
class Latest:
    """What the later sittings say of the judge as it is now: by the watch, or else by the last finished one."""

    status: Literal["changed", "quiet", "untested"]
    """Whether a change was found, none was, or there is nothing to test yet."""
    opened: str
    """When the last of those sittings began, in ISO 8601 and UTC."""
    summary: str
    """The answer in one sentence."""
    description: str
    """How large the change is, or how large a one is ruled out."""

    @property
    def text(self) -> str:
        """The answer and its description."""
        return f"{self.summary} {self.description}".strip()


@dataclass(frozen=True, kw_only=True)
class WatchDetail:
    """What the wording, the charts and the pages need beyond the JSON. It may change from release to release."""

    reference: Sitting
    """The first sitting, or the latest reset."""
    measured: list[Sitting]
    """Those that the sizes come from: the sittings since the change or, without one, the last seven."""
    alarm: Sitting | None
    """The sitting in which the alarm was raised."""
    earlier_alarms: list[Sitting]
    """Those in which an alarm was raised that a reset has since ended."""
    new_models: list[NewModel]
    seat_shift: Estimate | None
    scatter: Scatter | None
    width: float
    tolerances: tuple[float, float]
    """The shifts that are too small to matter, in scores and in duel points."""


@dataclass(frozen=True, kw_only=True)
class Watch:
    """Whether a study's judge has changed, over all the sittings since the first or since the latest reset."""

    name: str
    """The name of the comparison or scoring that is watched."""
    seal: str
    """The digest of its protocol."""
    state: State
    """`complete`, or `partial` while a sitting is unfinished. Only finished sittings count."""
    simulated: bool
    """Whether the verdicts are simulated, and so say nothing of a real judge."""
    changed: bool
    """Whether the alarm is raised. It stays so until a reset."""
    evidence: float
    """The evidence of a change, which never falls. In a jury, the most against any one judge."""
    threshold: float
    """The evidence that raises the alarm. An unchanged judge has at most a 5% chance of ever reaching it."""
    kind: Change | None
    """What changed: the `level` of scores, the `lean` to a side, the liking for a `seat`, `spread` or `model`."""
    since: int | None
    """The number of the sitting at about which the change began."""
    judge: str | None
    """The label of the judge that changed."""
    sittings: int
    """How many finished sittings were tested, including the one that the others are set against."""
    sees_strictness: bool
    """Whether the watch has scores. Duels alone cannot show a judge that is stricter on both sides."""
    score_shift: Estimate | None
    """How far the scores have moved, since the change or else in the last seven sittings. Below zero is stricter."""
    gain_shift: Estimate | None
    """How far the duels have moved towards the candidate in the same sittings, in duel points."""
    summary: str
    """The answer in a few sentences."""
    warnings: list[Notice]
    """What to know before relying on the result."""
    detail: WatchDetail
    """What charts and pages need. It is no part of the JSON."""
