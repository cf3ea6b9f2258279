"""The judges that need no model: `reference` counts words shared with the reference, and `simulated` adds flaws."""

import json
import math
import re
import unicodedata
import zlib
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from statistics import NormalDist, fmean

from workbench.digest import seeded
from workbench.errors import WorkbenchError
from workbench.judges.parse_verdict import read_verdict
from workbench.judges.reply import Reply
from workbench.messages import setting
from workbench.protocol import Judge
from workbench.question import MARGIN_NAMES, Exhibit, Question
from workbench.rehearsal import scene
from workbench.trial import Verdict

DEFAULT_NOISE = 3.0

_MARGIN_EDGES = (1.0, 3.5, 7.5)  # Half-way between the default scale's 0, 2, 5 and 10% of the range.
_CRITERION_SPREAD = 6.0  # The most by which a simulated criterion differs from the overall lead, before noise.
_NO_REFERENCE = (
    "The task has no reference for the reference judge to compare with. Add a `reference` field, or use another judge."
)
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_RUN = re.compile(f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")


class _Separators(dict[int, int]):
    """A table for `str.translate` that blanks all but letters, marks and digits. `\\w` would split Hindi words."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
        return self[code]


_SEPARATORS = _Separators()


def judge_locally(judge: Judge, question: Question, nonce: int) -> Reply:
    """Answers a question with no model. The same question and nonce always get the same reply."""
    if question.form == "text":
        raise WorkbenchError(
            "judge_cannot_write",
            f"The {judge.provider} judge only grades, and cannot rewrite text. Name a model with "
            + setting("judge")
            + ", or give rewritten submissions with "
            + setting("variants")
            + ".",
        )
    simulated = judge.provider == "simulated"
    graded = [grade for exhibit in question.exhibits if (grade := _grade(exhibit, question.reference, simulated))]
    if len(graded) < len(question.exhibits):
        return Reply(Verdict("declined", reason=_NO_REFERENCE))
    error = _error(judge, question, nonce) if simulated else 0.0
    mark = "Simulated verdict, from no model. " if simulated else ""
    answer: dict[str, object]
    if question.form == "margin":
        (a, about_a), (b, about_b) = graded
        answer = {"justification": f"{mark}A {about_a}. B {about_b}."}
        if simulated and (names := question.criterion_names):
            answer["criteria"] = {
                name: _margin(a - b + _invented_lead(question, name) + _error(judge, question, seeded(nonce, name)))
                for name in names
            }
        answer["verdict"] = _margin(a - b + error)
    else:
        ((quality, about),), (low, high) = graded, question.range
        score = min(high, max(low, round(low + (high - low) * (quality + error) / 100, 6)))
        answer = {"justification": f"{mark}The work {about}.", "faults": [], "score": score}
    text = json.dumps(answer, ensure_ascii=False)
    return Reply(read_verdict(text, question.form, question.range, question.criterion_names), text=text)


def _margin(lead: float) -> str:
    """Names the margin for seat A's lead in percent of the range."""
    name = MARGIN_NAMES[bisect_right(_MARGIN_EDGES, round(abs(lead), 9))]
    return name if name == "tie" else f"{'A' if lead > 0 else 'B'}_{name}"


def _invented_lead(question: Question, criterion: str) -> float:
    """Makes up seat A's further lead on one criterion. It depends on the work alone, and is zero on average."""
    a, b = (seeded(criterion, exhibit.work) / 2**64 for exhibit in question.exhibits)
    return _CRITERION_SPREAD * (a - b)


def _grade(exhibit: Exhibit, reference: str | None, may_invent: bool) -> tuple[float, str] | None:
    """Returns a quality from 0 to 100 with its explanation, or None if there is nothing to grade by."""
    parts: list[tuple[float, str]] = []
    if reference and reference.strip():
        overlap = _overlap(exhibit.work, reference)
        parts.append((overlap, f"has a word overlap of {overlap:.0f}% with the reference"))
    if ran := [probe.status == "passed" for probe in exhibit.probes if probe.status != "could_not_run"]:
        parts.append((100 * fmean(ran), f"passed {sum(ran)} of {len(ran)} probes"))
    if not parts and may_invent:
        quality = _invented_quality(exhibit.work)
        parts.append((quality, f"has a made-up quality of {quality:.0f}%, since the task has no reference"))
    if not parts:
        return None
    return fmean(quality for quality, _ in parts), " and ".join(about for _, about in parts)


@lru_cache(maxsize=64)
def _words(text: str) -> Counter[str]:
    """Counts a text's words. Scripts without spaces count by pairs of characters."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    words: list[str] = []
    for unspaced, word in _RUN.findall(folded.translate(_SEPARATORS)):
        words += [word] if word else [unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1))]
    return Counter(words or folded.split())


def _overlap(work: str, reference: str) -> float:
    """Returns the F1 score of the two texts' words, in percent."""
    given, wanted = _words(work), _words(reference)
    return 200 * (given & wanted).total() / max(1, given.total() + wanted.total())


def _invented_quality(work: str) -> float:
    """Makes up a quality from 0 to 100.

    Each word has a fixed, arbitrary worth, so that a small edit moves the quality only a little.
    """
    words = _words(work)
    if not words:
        return 0.0
    worth = math.fsum(zlib.crc32(word.encode("utf-8", "replace")) / 2**31 - 1 for word in words)
    return min(100.0, max(0.0, 75 + 8 * worth / math.sqrt(len(words))))


def _error(judge: Judge, question: Question, nonce: int) -> float:
    """Returns the simulated judge's noise and bias for one question, in percent of the range."""
    options = judge.options
    shown = [(exhibit.work, [turn.text for turn in exhibit.turns]) for exhibit in question.exhibits]
    chance = ((seeded(nonce, question.form, question.brief, question.layout, shown) >> 12) + 0.5) / 2**52
    noise = NormalDist().inv_cdf(chance) * (DEFAULT_NOISE if options.noise is None else options.noise)
    return noise + (
        (options.seat_bias or 0) if question.form == "margin" else -(options.strictness or 0) - scene().stricter
    )
