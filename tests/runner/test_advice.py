import pytest

from workbench import runner
from workbench.errors import WorkbenchError
from workbench.judges.reply import CAPPED, shown_reason
from workbench.messages import for_python, with_labels
from workbench.settings import Settings, build_jury, validated


def test_a_stored_reason_keeps_its_words_and_each_front_end_words_its_advice():
    stored = "The output cap was used up before the verdict. Raise it with --judge-option max_tokens=N."
    assert CAPPED.reason == shown_reason(stored) == stored
    assert for_python(shown_reason(stored)).endswith('Raise it with judge_option={"max_tokens": N}.')
    assert with_labels(shown_reason(stored), {}).endswith("under the judge's Options, in an amended comparison.")


@pytest.mark.parametrize("spec", ["nobody", "openai", "openai-compatible:m"])
def test_a_bad_spec_is_blamed_on_the_setting_that_it_came_from(spec):
    with pytest.raises(WorkbenchError, match=f'^rewriter="{spec}"') as caught:
        build_jury(validated(Settings, {"judge": spec}), "rewriter")
    assert caught.value.text.startswith(f"--rewriter {spec}")


def test_a_run_status_keeps_the_mentions_of_its_messages(study):
    made = study("simulated")
    made.run(max_calls=1)
    (message,) = runner.status(made.store, made.sealed).messages
    assert message.startswith("Stopped at --max-calls 1:")
    assert with_labels(message, {}).startswith("Stopped at the limit on calls, 1:")
