"""Inspect AI, with one sample for each body: `with_inspect.py PROVIDER:MODEL BODIES CONCURRENCY LOG_FOLDER`."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, ResponseSchema
from inspect_ai.scorer import pattern


def main(judge: str, path: str, concurrency: str, log_folder: str) -> None:
    bodies = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    chat = "response_format" in bodies[0]
    holder = bodies[0]["response_format"]["json_schema"] if chat else bodies[0]["output_config"]["format"]
    task = inspect_ai.Task(
        dataset=[Sample(body["messages"][0]["content"], target="tie") for body in bodies],
        scorer=pattern(r'"verdict": "(\w+)"'),
        config=GenerateConfig(response_schema=ResponseSchema(name="margin", json_schema=holder["schema"], strict=True)),
    )
    (log,) = inspect_ai.eval(
        task,
        model=judge.replace(":", "/"),
        model_args={"responses_api": False} if chat else {"streaming": False},
        max_connections=int(concurrency),
        max_tokens=4096,
        display="none",
        log_dir=log_folder,
        log_realtime=False,
    )
    print(log.results.completed_samples if log.results else log.error)


if __name__ == "__main__":
    main(*sys.argv[1:])
