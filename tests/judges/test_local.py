from statistics import fmean, stdev

import pytest

from workbench.errors import WorkbenchError
from workbench.judges import judge_locally
from workbench.protocol import Judge, JudgeOptions
from workbench.question import MARGINS, Exhibit, ProbeResult, Question, ShownTurn


def ask(*work, reference="the cat sat down", provider="reference", nonce=0, form=None, range=(0, 100), **options):
    question = Question(
        form=form or ("margin" if len(work) == 2 else "score"),
        rubric="",
        prompts={},
        brief="Say it.",
        reference=reference,
        exhibits=tuple(Exhibit(text=one) if isinstance(one, str) else one for one in work),
        range=range,
    )
    return judge_locally(
        Judge(label=provider, provider=provider, options=JudgeOptions(**options)), question, nonce
    ).verdict


@pytest.mark.parametrize(
    ("reference", "near", "far"),
    [
        ("Refunds take five days.", "refunds TAKE five days or so", "Please call us."),
        ("退款需要五个工作日", "退款大约需要五个工作日。", "请给我们打电话"),
        ("การคืนเงินใช้เวลาห้าวัน", "การคืนเงินใช้เวลาประมาณห้าวัน", "โปรดโทรหาเรา"),
        ("धनवापसी में पाँच दिन लगते हैं", "धनवापसी में लगभग पाँच दिन लगते हैं", "कृपया हमें फ़ोन करें"),
        ("Возврат займёт пять дней", "возврат займёт дней пять", "Позвоните нам"),
        ("👍", "👍", "👎"),
    ],
)
def test_the_work_nearer_the_reference_wins_from_either_seat(reference, near, far):
    assert ask(near, far, reference=reference).value == "A_decisive"
    assert ask(far, near, reference=reference).value == "B_decisive"
    assert ask(near, near, reference=reference).value == "tie"


def test_a_score_is_the_overlap_placed_in_the_range():
    assert ask("the cat ran off", range=(1, 5)).value == 3
    assert ask("").value == 0


def test_only_the_scored_turns_count():
    turns = (ShownTurn("user", "the cat sat down", False), ShownTurn("assistant", "no idea", True))
    assert ask(Exhibit(turns=turns)).value == 0


@pytest.mark.parametrize("reference", [None, "same"])
def test_probes_count(reference):
    passed, failed = (Exhibit("same", probes=(ProbeResult("t", "c", s, 0, ""),)) for s in ("passed", "timed_out"))
    assert ask(failed, passed, reference=reference).value == "B_decisive"


def test_without_a_reference_the_reference_judge_declines():
    verdict = ask("a", "b", reference=None)
    assert verdict.status == "declined"
    assert "no reference" in verdict.reason


@pytest.mark.parametrize("provider", ["reference", "simulated"])
def test_local_judges_cannot_rewrite(provider):
    with pytest.raises(WorkbenchError, match="cannot rewrite"):
        ask("a", provider=provider, form="text")


def test_simulated_noise_and_strictness_are_in_percent_of_the_range():
    settings = {"provider": "simulated", "range": (0, 10), "noise": 4, "strictness": 10}
    scores = [ask("the cat ran off", nonce=nonce, **settings).value for nonce in range(400)]
    assert fmean(scores) == pytest.approx(4, abs=0.06)
    assert stdev(scores) == pytest.approx(0.4, abs=0.05)
    assert ask("the cat ran off", nonce=7, **settings).value == scores[7]


def test_simulated_seat_bias_favours_seat_a():
    steps = [MARGINS[ask("a", "b", provider="simulated", seat_bias=5, nonce=n).value] for n in range(100)]
    assert fmean(steps) > 1


def test_without_a_reference_the_simulated_judge_makes_up_a_steady_quality_and_says_so():
    settings = {"provider": "simulated", "reference": None, "noise": 0}
    one, again, other = ask("some words", **settings), ask("some words", nonce=1, **settings), ask("others", **settings)
    assert one.value == again.value != other.value
    assert one.justification.startswith("Simulated")
