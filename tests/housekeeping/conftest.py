import pytest

from tests.builders import write_jsonl
from tests.housekeeping.support import talks


@pytest.fixture
def files(tmp_path):
    return [write_jsonl(tmp_path / f"{word}.jsonl", talks(word)) for word in ("old", "new", "newer")]
