"""Shows the duels that deserve a look, in full, within a size that does not grow with the campaigns."""

from collections.abc import Collection, Iterator, Sequence
from heapq import nsmallest

from markupsafe import escape

from workbench.blinding import common_length
from workbench.errors import count
from workbench.phrases import Figures
from workbench.presentation.blocks import Card, Deck, Opinion, Pane, Passage, Section, Style, Table
from workbench.presentation.context import ReportContext
from workbench.presentation.criteria import LARGEST_LOSSES, criteria_line
from workbench.presentation.grids import final_calls
from workbench.presentation.material import RESULT, Piece, fold_note, is_long, pieces_of, shared_pieces
from workbench.presentation.shortening import encoded, shortened
from workbench.question import MARGIN_NAMES, Exhibit
from workbench.studies.comparison.analysis import margin_of
from workbench.studies.comparison.results import WINNERS, Comparison, Duel
from workbench.studies.comparison.review import first_for
from workbench.studies.duel import DUEL
from workbench.studies.questions import readable_material
from workbench.studies.tally import sign
from workbench.trial import SIDES, Call, Label, Side, unseat
from workbench.votes import person

_DISPUTES, _NOTED, _EXTREMES, _LISTED = 40, 20, 5, 200
_DECISIVE = 20
_EXHIBIT, _REMARK, _PASSAGES, _OPINIONS = 6_000, 3_000, 40, 24
_STYLES: dict[str, Style] = {
    "background": "context",
    "context": "context",
    "call": "call",
    "file": "code",
    "probe": "code",
}
_BYTES = 4_000_000
"""For all cards together, once escaped."""


def duels_section(found: Comparison, context: ReportContext) -> Section:
    duels = {duel.item.key: duel for duel in found.detail.duels if duel.tally}
    decks, room = [], _BYTES
    for title, what, total, keys in _choices(found, duels):
        cards = []
        for key in keys:
            card = _card(found, context, duels[key])
            if (size := len(encoded(escape(repr(card))))) > room:
                break
            room -= size
            cards.append(card)
        if total:
            shown = f"All {total:,}" if len(cards) == total > 1 else f"{len(cards):,} of {total:,}"
            full = " The report has no room for more." if len(cards) < len(keys) else ""
            decks.append(Deck(title, f"{shown} {what}.{full}", cards))
    shown = f"{sum(len(deck.cards) for deck in decks):,} of the {count(len(duels), 'judged duel')}"
    texts = (
        f"Work is shown as the judge would see it, up to {_EXHIBIT:,} characters a side; anything shortened says so."
        if context.text
        else "The briefs, the work, the judge's reasons and reviewers' notes are left out."
    )
    return Section(
        title="Duels",
        lead=f"This report shows {shown} in detail. {texts} The CSV and Excel reports have a row for every duel.",
        decks=decks,
        appendix=True,
        tables=[_listing(found, duels.values())] if duels else [],
    )


def _gain(duel: Duel) -> float:
    return duel.tally.gain if duel.tally else 0.0


def _choices(found: Comparison, duels: dict[str, Duel]) -> Iterator[tuple[str, str, int, list[str]]]:
    """Lists each group's title, description, size and the keys to show. No duel is shown twice."""
    disputed = [key for key in found.detail.for_review if (tally := duels[key].tally) and tally.disputed]
    against = found.probes.preferred_failing if found.probes else []
    noted = sorted(key for key, votes in found.detail.votes.items() if key in duels and any(v.note for v in votes))
    by_gain = sorted(duels, key=lambda key: (-abs(_gain(duels[key])), key))
    losses, wins = ([key for key in by_gain if _gain(duels[key]) * way > 0] for way in (-1, 1))
    decisive = found.harm.decisive_losses if found.harm else 0
    shown: set[str] = set()
    for title, what, keys, most in (
        (
            "Disputed",
            "in which the judge's votes clearly favour both sides, most conflicted first",
            disputed,
            _DISPUTES,
        ),
        ("Against the probes", "that went to the side that fails more probes", against, _NOTED),
        ("With reviewers' notes", "on which a reviewer left a note", noted, _NOTED),
        (LARGEST_LOSSES, "that the candidate lost, largest first", losses, max(_EXTREMES, min(decisive, _DECISIVE))),
        *_criterion_losses(found),
        ("Largest wins", "that the candidate won, largest first", wins, _EXTREMES),
    ):
        rest = [key for key in keys if key not in shown]
        above = f", apart from {len(keys) - len(rest):,} shown above" if len(rest) < len(keys) else ""
        shown.update(rest[:most])
        yield title, what + above, len(rest), rest[:most]


def _criterion_losses(found: Comparison) -> Iterator[tuple[str, str, list[str], int]]:
    """Lists the duels that were lost on each criterion that got worse. The candidate may have won them overall."""
    for one in found.criteria:
        if one.verdict == "baseline_better":
            lost = sorted((gain, key) for key, gain in found.detail.criteria[one.name].gains.items() if gain < 0)
            what = "that the candidate lost on this criterion, largest first"
            yield f"Largest losses on {one.name}", what, [key for _, key in lost], _EXTREMES


def _result(found: Comparison, steps: int) -> str:
    if not steps:
        return "Tie"
    return f"{MARGIN_NAMES[abs(steps)].capitalize()} win for {_name(found, WINNERS[sign(steps)])}"


def _name(found: Comparison, side: str) -> str:
    """Names a side's campaign. Campaigns that share a name go by their sides."""
    return f"the {side}" if found.baseline == found.candidate else shortened(getattr(found, side), 80)


def _titled(found: Comparison, side: str) -> str:
    name = shortened(getattr(found, side), 80)
    return name if name == side else f"{name} ({side})"


def _listing(found: Comparison, judged: Collection[Duel]) -> Table:
    """Lists the duels in brief, lowest gain first."""
    figures = Figures(found.detail.protocol.width)
    rows = [
        (
            shortened(duel.item.key, 200),
            shortened(duel.item.category or "", 200),
            _result(found, margin_of(_gain(duel), found.scale)),
            figures.signed(_gain(duel)),
            "disputed" if duel.tally and duel.tally.disputed else "identical work" if duel.item.identical else "",
        )
        for duel in nsmallest(_LISTED, judged, key=lambda duel: (_gain(duel), duel.item.key))
    ]
    which = "Every judged duel" if len(rows) == len(judged) else f"The {len(rows)} duels with the lowest gain"
    return Table(f"{which}, in brief", ("Task", "Category", "Result", "Gain", "Remark"), rows, folded=True)


def _card(found: Comparison, context: ReportContext, duel: Duel) -> Card:
    sealed, item = context.sealed, duel.item
    gain = Figures(sealed.protocol.width).signed(_gain(duel))
    calls = final_calls(context, context.records.sittings(sealed)[0].id, item.key)
    verdicts = [_verdict(found, call) for call in calls if call.trial.arm == DUEL]
    votes = [_vote(found, vote) for vote in found.detail.votes.get(item.key, ())]
    opinions = [
        one._replace(source=shortened(one.source, 500), reason=shortened(one.reason, _REMARK) if context.text else "")
        for one in (*verdicts[:_OPINIONS], *votes[:_OPINIONS])
    ]
    outcome = f"{_result(found, margin_of(_gain(duel), found.scale))}, gain {gain}"
    card = Card(
        key=shortened(item.key, 200),
        outcome=outcome + (" (simulated)" if found.simulated else ""),
        side=WINNERS[sign(_gain(duel))],
        opinions=opinions,
        more=len(verdicts) + len(votes) - len(opinions),
        criteria=criteria_line(found, item.key),
    )
    if not context.text:
        return card
    material = readable_material(sealed, item, context.records.submission)
    shared = shared_pieces(material)
    opening = material.brief or next((turn.text for turn in material.exhibits[0].turns), "")
    return card._replace(
        glimpse=opening[:200],
        briefs=[
            *(Passage(one.title, shortened(one.text, _EXHIBIT)) for one in shared if one.kind == "brief"),
            *_within([one for one in shared if one.kind != "brief"], _EXHIBIT),
        ],
        panes=[
            Pane(side, _titled(found, side), _passages(exhibit))
            for side, exhibit in zip(SIDES, material.exhibits, strict=True)
        ],
    )


def _passages(exhibit: Exhibit) -> list[Passage]:
    brief, background, probes, steps, files = pieces_of(exhibit)
    groups = ((brief, _REMARK), (background, _REMARK), ([*steps, *files], _EXHIBIT), (probes, _REMARK))
    return [passage for pieces, room in groups for passage in _within(pieces, room)]


def _within(pieces: Sequence[Piece], room: int) -> Iterator[Passage]:
    """Fits pieces into `room` characters, and their tool results into as many again.

    Long ones are cut alike, so that the first cannot crowd out the rest. Of too many, the last is still shown, since
    it is usually the answer.
    """
    more = max(len(pieces) - _PASSAGES, 0)
    kept = [*pieces[: _PASSAGES - 1], pieces[-1]] if more else pieces
    most = common_length([0, *(len(piece.text) for piece in kept)], room)
    most_result = common_length([0, *(len(piece.result or "") for piece in kept)], room)
    for place, piece in enumerate(kept, 1):
        if more and place == len(kept):
            yield Passage("", f"[shortened: {count(more, 'more part')}]", "context")
        label = shortened(piece.title, 200) + f" · {piece.status.replace('_', ' ')}" * bool(piece.status)
        fold = fold_note(piece.text) if piece.kind == "background" and is_long(piece.text) else ""
        if piece.text.strip() or not piece.remark:
            yield Passage(label, shortened(piece.text, most), _STYLES.get(piece.kind, "prose"), fold)
        if piece.remark:
            yield Passage("" if piece.text.strip() else label, piece.remark, "context")
        if (result := piece.result) is not None:
            yield Passage(RESULT, shortened(result, most_result), "result", fold_note(result) * is_long(result))


def _seats(found: Comparison, first: Side) -> str:
    return f"Shown as A: {_name(found, first)}, as B: {_name(found, SIDES[first == 'baseline'])}"


def _verdict(found: Comparison, call: Call) -> Opinion:
    trial, verdict = call.trial, call.verdict
    seats = _seats(found, trial.first) if trial.first else "Order not recorded; A stands for the baseline"
    said = f"raw verdict {verdict.value or 'none'}"
    if call.source == "imported":
        said = f"raw verdict {call.reply}" if call.reply else f"imported as {verdict.value or 'none'}"
    source = f"{seats} · {said} · {trial.judge}, draw {trial.draw}"
    if verdict.value is None:
        return Opinion("tie", "No verdict", source, verdict.reason or "")
    steps = unseat(str(verdict.value), trial.first)
    return Opinion(WINNERS[sign(steps)], _result(found, steps), source, verdict.justification)


def _vote(found: Comparison, vote: Label) -> Opinion:
    remarks = [text for text, true in (("found both bad", vote.both_bad), ("was not blind", vote.unblinded)) if true]
    if vote.note and vote.source == "review":  # the note speaks of A and B
        remarks.append(_seats(found, first_for(found.detail.protocol, person(vote.reviewer), vote.item)))
    source = " · ".join([f"Reviewer {vote.reviewer}", *remarks])
    return Opinion(WINNERS[sign(vote.steps or 0)], _result(found, vote.steps or 0), source, vote.note)
