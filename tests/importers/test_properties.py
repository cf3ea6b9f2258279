import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importers.samples import GRIDS, csv_text, imported, jsonl_text, read, records, submissions, upload
from workbench.errors import WorkbenchError
from workbench.importers import Upload

# Tags are moved to the trace, and a table's line ends are read as \n.
texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="<\r") | st.sampled_from(',;"\t\n|#'))
rows = st.lists(st.tuples(texts, st.floats(-1e6, 1e6)), min_size=1, max_size=6)
KEYS = (
    "task_id prompt output messages score role content type text sample version model verdict first draw winner "
    "baseline candidate choices turns games question_id uid ans_id request response custom_id result error"
)
keys = st.sampled_from(KEYS.split())
leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "user", "text", "A", "\ud83d"])
values = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4), max_leaves=8
)


def read_or_refuse(source):
    """Whatever is accepted can be stored; whatever is not gets a message."""
    with suppress(WorkbenchError):
        for campaign in imported(source).campaigns:
            stored = [submission.to_record() for submission in campaign.submissions.values()]
            assert json.dumps(stored, allow_nan=False, ensure_ascii=False).encode()
    for kind in ("tasks", "verdicts", "labels"):
        with suppress(WorkbenchError):
            read(kind, source)


@given(rows, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_text_and_score_come_back_from_csv_and_jsonl(cells, separator, encoding):
    grid = [["task_id", "output", "score"], *([f"t{n}", text, score] for n, (text, score) in enumerate(cells))]
    for text in (csv_text(grid, delimiter=separator), jsonl_text(records(grid))):
        assert [(s.output, s.score) for s in submissions(upload(text, encoding=encoding))] == cells


@given(st.permutations(GRIDS["campaign"][1:]))
def test_row_order_does_not_change_the_digest(shuffled):
    grids = ([GRIDS["campaign"][0], *shuffled], GRIDS["campaign"])
    assert len({imported(upload(csv_text(grid))).campaigns[0].digest for grid in grids}) == 1


@settings(max_examples=150)
@given(st.lists(st.dictionaries(keys, values, max_size=4), max_size=2), st.booleans())
def test_any_records_are_read_or_refused(found, sound):
    base = [{"task_id": n, "output": "x", "verdict": "tie"} if sound else {} for n in range(2)]
    read_or_refuse(upload("\n".join(json.dumps(a | b) for a, b in zip(base, found, strict=False))))


@settings(max_examples=100)
@given(
    st.sampled_from(list(GRIDS.values())), st.booleans(), st.integers(0, 300), st.integers(0, 9), st.binary(max_size=4)
)
def test_any_damage_is_read_or_refused(grid, as_csv, start, length, patch):
    data = (csv_text(grid) if as_csv else jsonl_text(records(grid))).encode()
    read_or_refuse(Upload("v1", data[:start] + patch + data[start + length :]))
