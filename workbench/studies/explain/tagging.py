"""The second step of an explanation: a model tags the decided duels with the themes, and the tags are counted here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.errors import Notice, count, some
from workbench.protocol import Sealed
from workbench.studies.explain.asking import GROUPS, THEMES, plan, pose
from workbench.studies.explain.reasons import sealed_reason
from workbench.studies.explain.results import Explanation, LeftOut, Proposal, Theme, ThemeQuote
from workbench.studies.results import common_warnings, count_unanswered, state_of
from workbench.trial import SIDES, Log, Usage

__all__ = ["analyse", "plan", "pose", "untagged"]

_LINE = re.compile(r"\W*D?(\d{1,9})[\s*]*\|\s*(?:T?(\d{1,9})|none\.?)[\s*]*(?:\|(.*))?", re.IGNORECASE)


class _Tags:
    """Gathers the tags in the model's replies, and counts what cannot be used."""

    def __init__(self, sealed: Sealed) -> None:
        self._sealed = sealed
        self.by_theme: dict[int, dict[str, ThemeQuote | None]] = defaultdict(dict)
        self.left_out: Counter[str] = Counter()
        self.passed_over = 0
        """Duels on which a reply had no usable line."""

    def read(self, reply: str, keys: Sequence[str]) -> None:
        waiting = set(keys)
        for line in filter(str.strip, reply.splitlines()):
            if not (tag := _LINE.fullmatch(line)):
                self.left_out["lines"] += 1
            elif not 1 <= int(tag[1]) <= len(keys):
                self.left_out["duels"] += 1
            elif tag[2] and not 1 <= int(tag[2]) <= len(self._sealed.attachments[THEMES]):
                self.left_out["themes"] += 1
            else:
                waiting.discard(key := keys[int(tag[1]) - 1])
                if tag[2]:
                    self._add(int(tag[2]), key, (tag[3] or "").strip(" |"))
        self.passed_over += len(waiting)

    def _add(self, theme: int, key: str, quote: str) -> None:
        reason = sealed_reason(self._sealed, key)
        found = reason.find(quote)
        self.left_out["quotes"] += bool(quote) and not found
        own = self.by_theme[theme]
        own[key] = own.get(key) or (ThemeQuote(key, reason.winner, *found) if found else None)


def analyse(sealed: Sealed, log: Log) -> Explanation:
    sitting, outcomes = log.sittings[0]
    unanswered, tags = count_unanswered(plan(sealed, sitting), outcomes), _Tags(sealed)
    for outcome in outcomes:
        tags.read(str(outcome.value or ""), sealed.attachments[GROUPS][outcome.item])
    themes = [_theme(sealed, number, tagged) for number, tagged in sorted(tags.by_theme.items())]
    themes.sort(key=lambda theme: (-len(theme.duels), -theme.baseline_wins))
    blank, left_out = untagged(sealed), LeftOut(**tags.left_out)
    return replace(
        blank,
        state=state_of(unanswered, log),
        summary=_summary(blank, themes, unanswered),
        themes=themes,
        untagged=blank.untagged - len({key for theme in themes for key in theme.duels}),
        left_out=left_out,
        usage=log.usage,
        warnings=[
            *common_warnings(sealed, log, unanswered),
            *_warnings(blank.model, left_out, tags.passed_over),
            *sealed.notices,
        ],
    )


def untagged(sealed: Sealed, proposal: Proposal | None = None) -> Explanation:
    """Returns an explanation in which no duel has a theme yet. `proposal` is the first step, where it stopped there."""
    protocol = sealed.protocol
    assert protocol.target is not None
    losses, wins = protocol.options["losses"], protocol.options["wins"]
    return Explanation(
        name=sealed.name,
        seal=sealed.seal,
        comparison=protocol.target.name,
        model=protocol.judges[0].label,
        state="sealed" if proposal is None or proposal.state == "sealed" else "partial",
        simulated=protocol.simulated,
        summary="No duel is tagged yet. A model first proposes the themes, and then tags the duels with them.",
        losses=losses,
        wins=wins,
        untagged=losses + wins,
        usage=proposal.usage if proposal else Usage(),
        warnings=proposal.warnings if proposal else [],
    )


def _theme(sealed: Sealed, number: int, tagged: Mapping[str, ThemeQuote | None]) -> Theme:
    title, description = sealed.attachments[THEMES][number - 1]
    lost, won = ([key for key in tagged if sealed_reason(sealed, key).winner == side] for side in SIDES)
    keys = lost + won if len(lost) >= len(won) else won + lost
    return Theme(
        title=title,
        description=description,
        baseline_wins=len(lost),
        candidate_wins=len(won),
        duels=keys,
        quotes=[quote for key in keys if (quote := tagged[key])],
    )


def _summary(found: Explanation, themes: Sequence[Theme], unanswered: int) -> str:
    if not themes:
        return "No duel is tagged yet." if unanswered else "The model tagged no duel with any of its themes."
    sentences = ["Unfinished, so the counts are too low."] if unanswered else []
    for whose, total, counts in (
        ("candidate", found.losses, [theme.baseline_wins for theme in themes]),
        ("baseline", found.wins, [theme.candidate_wins for theme in themes]),
    ):
        if most := max(counts):
            titles = [f"“{theme.title}”" for theme, times in zip(themes, counts, strict=True) if times == most]
            faults = f"faults are {some(titles, 3)}, each" if titles[1:] else f"fault is {titles[0]},"
            sentences.append(f"The {whose}'s commonest {faults} in {most:,} of its {count(total, 'loss', 'losses')}.")
    return " ".join(sentences)


def _warnings(model: str, left_out: LeftOut, passed_over: int) -> Iterator[Notice]:
    yield Notice(
        "model_labelled",
        f"The themes are model-labelled and exploratory: {model} drew them from the judge's reasons, not from the "
        "work. They change no figure. Read a theme's duels before you act on it.",
    )
    parts = [
        f"{count(number, noun)} {what}"
        for number, noun, what in (
            (left_out.quotes, "quote", "not found in the justification (the tag still counts)"),
            (left_out.duels, "tag", "of an unknown duel"),
            (left_out.themes, "tag", "with an unknown theme"),
            (left_out.lines, "line", "that could not be read"),
        )
        if number
    ]
    if parts:
        yield Notice("tags_left_out", f"Left out of the model's replies: {'; '.join(parts)}.")
    if passed_over:
        message = f"The model gave no usable answer on {count(passed_over, 'duel')}, so the counts may be too low."
        yield Notice("duels_passed_over", message)
