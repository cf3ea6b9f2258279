import io
import os

import pytest

from workbench.decoding import open_text
from workbench.errors import WorkbenchError
from workbench.output_files import atomic_write

RUSSIAN = "Здравствуйте! Ваш заказ уже отправлен и будет доставлен завтра до полудня."


@pytest.mark.parametrize(("encoding", "text"), [("cp1252", "Gebühr"), ("cp1251", RUSSIAN), ("cp866", RUSSIAN)])
def test_the_first_accent_may_come_late(encoding, text):
    whole = "id,output\n" + "1,plain words\n" * 30_000 + f"2,{text}\n"
    decoded = open_text(io.BytesIO(whole.encode(encoding)), "v1.csv")
    assert (decoded.text.read()[-100:], decoded.guessed) == (whole[-100:], encoding)


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    (path := tmp_path / "report").write_bytes(b"earlier")
    with pytest.raises(WorkbenchError, match="disk full"), atomic_write(path) as file:
        file.write(b"half")
        raise OSError("disk full")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def test_a_new_file_has_the_usual_mode_and_a_replaced_one_keeps_its_own(tmp_path):
    (usual := tmp_path / "usual").touch()
    path = tmp_path / "new" / "report"
    for mode in (usual.stat().st_mode, 0o100640):
        with atomic_write(path) as file:
            file.write(b"whole")
        assert (path.read_bytes(), path.stat().st_mode) == (b"whole", mode)
        path.chmod(0o640)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(pipe) as file:
            file.write(b"whole")
        assert reader.read() == b"whole"
