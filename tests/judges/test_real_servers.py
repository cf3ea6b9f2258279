"""Opt-in checks against real servers. docs/judges.md says how to run them."""

import json
import os
import random
import re
import subprocess
import time

import pytest

import workbench

# Read on import, since the `home` fixture clears keys and settings before each test.
_ENVIRONMENT = dict(os.environ)
_GGUF = _ENVIRONMENT.get("WORKBENCH_TEST_GGUF")
_HOSTED = _ENVIRONMENT.get("WORKBENCH_TEST_JUDGES", "").split()
_DEFAULT_CONTEXT = 4096


def campaigns(folder, tasks):
    """Writes two campaigns from each task's prompt, old output and new output."""
    for place, name in enumerate(("old", "new"), 1):
        rows = [{"id": str(n), "prompt": task[0], "output": task[place]} for n, task in enumerate(tasks)]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "old.jsonl", folder / "new.jsonl"


@pytest.fixture
def ollama_log(tmp_path, monkeypatch):
    """Starts an Ollama of the test's own, with the GGUF file as the model `small`."""
    log = tmp_path / "ollama.log"
    own = {"HOME": str(tmp_path), "OLLAMA_HOST": "127.0.0.1:0", "OLLAMA_NO_CLOUD": "1"}
    with log.open("wb") as file:
        server = subprocess.Popen(["ollama", "serve"], env=os.environ | own, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 60
        while not (listening := re.search(r"Listening on (127\.0\.0\.1:\d+) ", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        monkeypatch.setenv("OLLAMA_HOST", listening[1])
        (tmp_path / "Modelfile").write_text(f"FROM {_GGUF}\nPARAMETER num_thread 1\n")
        create = ["ollama", "create", "small", "-f", tmp_path / "Modelfile"]
        subprocess.run(create, env=os.environ | {"HOME": str(tmp_path)}, check=True, capture_output=True)
        yield log
    finally:
        server.terminate()
        server.wait()


@pytest.mark.skipif(not _GGUF, reason="set WORKBENCH_TEST_GGUF to a small model's file, with ollama on the PATH")
def test_a_real_ollama_cuts_nothing_from_long_exhibits(tmp_path, ollama_log):
    words, chance = ["the", "river", "runs", "past", "old", "mill", "and", "under", "bridge"], random.Random(0)
    old, new = (" ".join(chance.choices(words, k=1950)) for _ in range(2))
    files = campaigns(tmp_path, [("Describe the village.", old, new)])
    found = workbench.compare(*files, judge="ollama:small", repeats=0, judge_option="max_tokens=300", timeout=900)
    assert found.usage.input_tokens / found.usage.calls > _DEFAULT_CONTEXT
    assert not re.search("truncating input|context limit hit", ollama_log.read_text())
    assert found.state == "complete"
    assert workbench.verify(found.name).problems == []


@pytest.mark.skipif(not _HOSTED, reason="set WORKBENCH_TEST_JUDGES to judges whose keys are set; each makes ten calls")
@pytest.mark.parametrize("spec", _HOSTED or ["none"])
def test_a_hosted_judge_prefers_right_sums_in_ten_calls(tmp_path, monkeypatch, spec):
    for name in set(os.environ) - set(_ENVIRONMENT) - {"WORKBENCH_HOME"}:
        monkeypatch.delenv(name)
    for name, value in _ENVIRONMENT.items():
        if not name.startswith("WORKBENCH_"):
            monkeypatch.setenv(name, value)
    files = campaigns(tmp_path, [(f"What is {n} + 12?", f"It is {n + 19}.", f"It is {n + 12}.") for n in range(5)])
    found = workbench.compare(*files, judge=spec, repeats=0, max_calls=12)  # Two to spare, for refused parts.
    assert found.state == "complete", found.warnings
    assert found.gain.mean > 0
    assert found.usage.input_tokens > 0
    assert workbench.verify(found.name).problems == []
