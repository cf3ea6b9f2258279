"""Words that are common in the names of models and files, and say nothing of whose work a text is."""

import re

from workbench.redaction.matching import key_of

_WORDS = frozenset(
    """
    after baseline before best better candidate challenger champion control current default dev draft
    experiment exp experimental final first fixed improved last latest legacy local main master new next nightly old
    original preview previous prod production rc reference release rev revised second stable staging treatment trial
    updated variant version

    base big chat code coder fast finetuned flash ft full gguf high instruct it large light lite long low max medium
    micro mini nano plus pro quantized reasoning short slow small standard thinking tiny tuned turbo ultra vision

    agent ai answer answers api app assistant batch bot build campaign checkpoint completion completions conversations
    copy custom data dataset demo eval evals evaluation example examples export file frame generations input judge left
    llm log logs model models none null out output outputs predictions project projects prompt prompts rag report
    response responses result results right run runs sample samples score scored scores set sheet solution src step
    submission submissions system table task tasks temp test tests tmp train transcripts unknown upload user work

    a an and for no of the to vs with without
    """.split()  # noqa: SIM905
)
_FIGURE = re.compile(
    r"""[^a-z]*            # 2, 3.1, 2024
    | [a-z]                # model a
    | v\d[\w.]*            # v1, v2.0
    | \d[\d.x]*[a-z]       # 8b, 8x7b, 128k
    | (?:q|fp|bf|int)\d+   # how it is quantised
    """,
    re.VERBOSE | re.ASCII,
)
_NUMBERED = re.compile(r"[\d.]+$")


def is_ordinary(name: str) -> bool:
    """Tells whether a name is made only of common words, versions and sizes, as `base-8b` and `run2` are."""
    words = re.findall(r"[\w.]+", key_of(name))
    return all(_NUMBERED.sub("", word) in _WORDS or _is_figure(word) for word in words)


def _is_figure(word: str) -> bool:
    return word.isascii() and _FIGURE.fullmatch(word) is not None
