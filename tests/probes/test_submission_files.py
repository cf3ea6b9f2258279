import pytest

from tests.probes.support import named
from workbench.campaign import Submission
from workbench.probes.submission_files import files_of


def given(output, *commands):
    return {file.path: file.text for file in files_of(Submission(task_id="t", output=output), named(*commands), "x")}


def test_the_text_and_the_longest_block_of_each_language_are_files():
    output = "Use:\n```python\nf()\n```\n```bash\npip install something-long\n```\n```py\ndef f(): ...\n```"
    expected = {"output.txt": output, "solution.py": "def f(): ...\n", "solution.sh": "pip install something-long\n"}
    assert given(output) == expected


@pytest.mark.parametrize(
    "output",
    [
        "x = 1\n",
        "Here:\n```\nx = 1\n```\nDone.",
        "```Python title=a.py\nx = 1\n```",
        "<answer>\n```python\nx = 1\n```\n</answer>",
        "1. Write:\n   ~~~python\n   x = 1\n   ~~~",
        "```python\nx = 1\n",
        "```ruby\nx = 1\n```",
        "```sh\npython3 solution.py --long\n```\n```\nx = 1\n```",
    ],
)
def test_the_file_that_a_command_names_is_there_however_the_block_is_written(output):
    assert given(output, "python3 solution.py")["solution.py"] == "x = 1\n"


def test_no_output_gives_no_files():
    assert given(None, "python3 solution.py") == {}
