import io
import os
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.campaign import ProjectFile
from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.folder import read_folder
from workbench.importers.source import Upload

# In pieces, so that scanners do not take this file for a leak.
TOKEN = "ghp" + "_" + "q7Zr" * 9
PRIVATE_KEY = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + "MIIq7Zr9" * 8


class LinkTo(str):
    pass


def on_disk(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, LinkTo):
            path.symlink_to(content)
        elif name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            path.chmod(0o755 if name.endswith(".sh") else 0o644)
    return root


def zipped(files, prefix="", method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(prefix + name)
            mode = stat.S_IFLNK if isinstance(content, LinkTo) else 0o755 if name.endswith(".sh") else 0o644
            member.external_attr = mode << 16
            archive.writestr(member, content, method)
    return Upload("upload.zip", data.getvalue())


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    return lambda files: read_folder(
        on_disk(tmp_path / "v1", files) if request.param == "folder" else zipped(files), "v1"
    )


def refusal(read, *arguments):
    with pytest.raises(WorkbenchError) as error:
        read(*arguments)
    return error.value.code, error.value.message


def test_a_folder_and_its_zips_give_the_same(tmp_path):
    files = {
        "campaign.csv": "task_id,score\n01,5\n",
        "notes.md": "",
        "01/src/app.py": "print('é')\r\n",
        "01/run.sh": "ls",
        "01/.git/HEAD": "ref",
        "cafe\u0301/a.txt": "",
        "empty/": "",
        ".git/HEAD": "ref",
    }
    content = read_folder(on_disk(tmp_path / "v1", files), "v1")
    assert content.projects == {
        "01": (ProjectFile("run.sh", "ls", True), ProjectFile("src/app.py", "print('é')\r\n")),
        "caf\u00e9": (ProjectFile("a.txt", ""),),
        "empty": (),
    }
    assert content.left_out == {"01": [".git/: version history"]}
    assert content.table == Upload("campaign.csv", b"task_id,score\n01,5\n")
    assert [notice.code for notice in content.notices] == ["left_out", "empty_projects", "loose_files"]
    (tmp_path / "v1.zip").write_bytes(zipped(files, "./").data)
    from_mac = {f"release/{name}": text for name, text in reversed(files.items())} | {"__MACOSX/release/._01": "x"}
    from_windows = {name.replace("/", "\\"): text for name, text in files.items()}
    for source in (tmp_path / "v1.zip", zipped(from_mac), zipped(from_windows)):
        assert read_folder(source, "v1") == content


@pytest.mark.parametrize(
    ("files", "tasks"),
    [
        (["only/main.py", "only/tests/test.py"], ["only"]),
        (["only/README.md"], ["only"]),
        (["v1/a/main.py", "v1/b/main.py", "v1/README.md"], ["a", "b"]),
        (["upload/a/main.py", "upload/make.py"], ["a"]),
        (["campaign.jsonl", "only/src/main.py"], ["only"]),
        (["build/main.py", "dist/main.py"], ["build", "dist"]),
    ],
)
def test_a_wrapping_folder_is_told_from_a_task(files, tasks):
    assert list(read_folder(zipped(dict.fromkeys(files, "x")), "v1").projects) == tasks


def test_what_is_left_out_is_listed_with_its_reason(read):
    kept = {
        ".env.example": "API_KEY=your-key-here",
        ".gitignore": "dist",
        "README.md": "AWS_KEY=AKIA" + "IOSFODNN7EXAMPLE and a risk-assessment-of-a-very-long-hyphenated-name",
        "auth.py": "password = 'hunter2'\nHEADER = '-----BEGIN " + "PRIVATE KEY-----'",
        "config.yaml": "token_url: /api/v1/oauth/access_token\npassword: postgres",
        "src/build/steps.py": "",
        "web/package.json": "{}",
    }
    left_out = {
        "node_modules/a/index.js": "x",
        ".venv/bin/python": LinkTo("/no/such/python"),
        "myenv/pyvenv.cfg": "x",
        "web/dist/app.js": "x",
        "build/lib.txt": "x",
        "src/__pycache__/a.pyc": "x",
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
        ".env": "A=1",
        "deploy.py": f"token = '{TOKEN}'",
        "deploy.json": f'{{"key": {PRIVATE_KEY!r}}}',
        "prod.toml": 'api_key = "9f8Kq2Lm7Zp4Rt6Vw1Xy3Bn5"',
        "docs.md": LinkTo("README.md"),
    }
    content = read({f"t/{name}": text for name, text in (kept | left_out).items()})
    assert {file.path: file.text for file in content.projects["t"]} == kept
    assert content.left_out["t"] == [
        ".env: likely secret",
        ".venv/: dependencies",
        "build/: build output",
        "deploy.json: likely secret",
        "deploy.py: likely secret",
        "docs.md: a link to README.md",
        "logo.png: binary",
        "myenv/: dependencies",
        "node_modules/: dependencies",
        "prod.toml: likely secret",
        "src/__pycache__/: build output",
        "web/dist/: build output",
    ]
    assert "t/deploy.py" in next(notice.message for notice in content.notices if notice.code == "secrets_left_out")
    assert TOKEN not in repr(content)


def test_other_encodings_are_read_and_a_guess_is_reported(read):
    content = read({"t/a.py": "é".encode("utf-16"), "t/b.py": "é".encode("utf-8-sig"), "t/c.py": "é".encode("cp1252")})
    assert [file.text for file in content.projects["t"]] == ["é"] * 3
    assert [(notice.code, notice.message.endswith(": t/c.py.")) for notice in content.notices] == [
        ("encoding_guessed", True)
    ]


@pytest.mark.parametrize(
    ("path", "target"),
    [("t/link", "/no/such"), ("t/a/link", "../../../private"), ("linked", "../other"), ("t/up", "../..")],
)
def test_a_link_that_leads_outside_is_refused(read, path, target):
    code, message = refusal(read, {"t/main.py": "", path: LinkTo(target)})
    assert code == "outside_folder" and path in message


@pytest.mark.parametrize("member", ["../evil.py", "t/../../evil.py", "/abs/evil.py", "C:\\evil.py", "t\\..\\..\\e.py"])
def test_a_member_that_leads_outside_is_refused(member):
    assert refusal(read_folder, zipped({"t/main.py": "", member: ""}), "v1")[0] == "outside_folder"


def test_a_pipe_is_not_opened_and_an_undecodable_name_stays_valid_text(tmp_path):
    on_disk(tmp_path, {os.fsdecode(b"t/caf\xe9.py"): "x"})
    os.mkfifo(tmp_path / "t" / "pipe")
    content = read_folder(tmp_path, "v1")
    assert content.projects["t"][0].path == "caf\\xe9.py"
    assert content.left_out["t"] == ["pipe: not an ordinary file"]


def test_a_submission_over_5_mb_is_refused_but_binaries_and_dependencies_do_not_count(read):
    three = "x\n" * (3 << 19)
    files = {"t/a.txt": three, "t/big.bin": b"\0" * (6 << 20), "t/node_modules/b.js": three}
    assert len(read(files).projects["t"]) == 1
    code, message = refusal(read, files | {"t/data.csv": three + "x"})
    assert code == "too_large" and "task t" in message and "data.csv" in message


def test_over_1_gb_is_refused_from_the_sizes_alone(tmp_path):
    on_disk(tmp_path, {"t/huge.bin": ""})
    os.truncate(tmp_path / "t" / "huge.bin", (1 << 30) + 1)
    data = bytearray(zipped({"t/huge.bin": "x"}).data)
    size_at = data.index(b"PK\x01\x02") + 24
    data[size_at : size_at + 4] = ((1 << 30) + 1).to_bytes(4, "little")
    for source in (tmp_path, Upload("v1.zip", bytes(data))):
        assert "more than 1 GB" in refusal(read_folder, source, "v1")[1]


def test_too_many_tasks_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "TASKS", 2)
    assert "3 tasks" in refusal(read, {f"{task}/a.py": "" for task in "abc"})[1]


def test_bad_layouts_and_archives_are_named(tmp_path):
    encrypted = bytearray(zipped({"t/a.py": ""}).data)
    encrypted[encrypted.index(b"PK\x01\x02") + 8] |= 1
    cases = [
        (zipped({"a.py": ""}), "no subfolders"),
        (zipped({"t/a.py": "", "campaign.csv": "", "campaign.jsonl": ""}), "Keep one"),
        (zipped({"t/a.py": "", "campaign.csv": LinkTo("t/a.py")}), "not an ordinary file"),
        (zipped({"t/a.py": "", "t/./a.py": ""}), "two entries"),
        (zipped({"t/a": "", "t/a/b.py": ""}), "two entries"),
        (zipped({"t/a.py": ""}, method=zipfile.ZIP_BZIP2), "deflate"),
        (Upload("v1.zip", bytes(encrypted)), "password"),
        (Upload("v1.zip", b"not a zip"), "not a zip that can be read"),
        (tmp_path / "absent.zip", "Cannot read"),
    ]
    for source, words in cases:
        assert words in refusal(read_folder, source, "v1")[1]


@given(st.data())
def test_a_damaged_zip_is_read_whole_or_refused(data):
    damaged = bytearray(zipped({"a/main.py": "print(1)\n" * 20, "b/main.py": "print(2)\n"}).data)
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        content = read_folder(Upload("v1.zip", bytes(damaged)), "v1")
    except WorkbenchError:
        return
    assert {file.text for files in content.projects.values() for file in files} <= {"print(1)\n" * 20, "print(2)\n"}
