"""Makes the simulated example: six releases of an invented ferry company's assistant, and two months of its judge.

Run `python data/simulate.py` in a clone to rewrite simulated.zip. No model is asked, and the seed decides everything.
"""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import workbench
from workbench.bundles import write_studies
from workbench.errors import Notice
from workbench.rehearsal import rehearse
from workbench.store import Store
from workbench.studies import family_of

SEED = 0
START = date(2026, 9, 1)
RELEASES = {0: 0.30, 7: 0.43, 21: 0.56, 35: 0.44, 51: 0.60, 67: 0.74}
"""By its day, the chance that a release gets a fact right. The fourth is a real regression."""
NIGHTS, TASKS_A_NIGHT = range(8, 68), 6
STRICTER_FROM, STRICTER_BY = 43, 10
BRIDGE_DAY = 60
NOISY = {"judge": "simulated", "judge_option": ["noise=7"]}
STEADY = {"judge": "simulated", "judge_option": ["noise=2"]}
NOTICE = Notice("example", "This is the simulated example: a script made up its campaigns, verdicts and dates.")

PORTS = ("Skerry", "Holm", "Northwick", "Lundey")
OPENINGS = ("Happy to help.", "Thanks for asking.", "Of course.", "Here you go.", "Good question.")
CLOSINGS = ("Enjoy your crossing!", "Have a good trip!", "Safe travels!", "See you aboard!")
# A topic's category, question and answer. A fact is written [right|wrong].
TOPICS = {
    "check-in": (
        "boarding",
        "We're driving onto the morning ferry to {port}. When must we be there?",
        "Check-in for cars closes [45 minutes before departure|when the ramp lifts]. Follow the signs to [the north "
        "gate|any ticket booth]. The driver needs [a photo ID|only their surname]. If you are late, we [move you "
        "onto|charge extra for] the next sailing to {port}. During the crossing the car deck is [locked for "
        "safety|open all day].",
    ),
    "bicycle": (
        "boarding",
        "Can I take my e-bike to {port}, and does it cost anything?",
        "E-bikes travel to {port} [free of charge|for twelve pounds]. Please [reserve a rack|just turn up] on the day "
        "you sail. Cyclists board [ahead of the cars|after everyone else]. The battery must [stay fitted "
        "throughout|go into lockers], and charging on board is [not allowed anywhere|possible near reception].",
    ),
    "dog": (
        "on-board",
        "I'm bringing my dog to {port}. Where can she stay during the crossing?",
        "Your dog can stay with you [in the pet lounge|at any restaurant table], as long as she is [on a lead|calm "
        "around people]. Her ticket to {port} costs [five pounds each way|nothing at all]. You will find water bowls "
        "[beside the stern door|inside every cabin]. Please add her [when you book|once we sail].",
    ),
    "wheelchair": (
        "on-board",
        "My father uses a wheelchair. How does he get around on the {port} ferry?",
        "Tell us [two days ahead|as you arrive], and we will park you [next to the lift|wherever space remains]. The "
        "lift reaches [every passenger deck|only reception level]. There is an accessible toilet [opposite the "
        "cafe|down one staircase]. One carer travels to {port} [free of charge|at full fare].",
    ),
    "cabin": (
        "on-board",
        "Is a cabin worth it on the night sailing to {port}? There are three of us.",
        "A family cabin sleeps [up to four|two adults only] and has [its own shower|shared washrooms nearby]. Bedding "
        "and towels are [included in the price|hired from reception]. You may stay in it until [we dock at|an hour "
        "before] {port}. Without a cabin, you get [a reclining seat|no reserved place].",
    ),
    "refund": (
        "tickets",
        "I can't travel to {port} next week after all. Do I get my money back?",
        "You get [a full refund|half as credit] if you cancel at least [48 hours before|one month ahead of] the "
        "sailing. To cancel your trip to {port}, [open Manage Booking|write us an email]. The money goes [back to "
        "your card|into an online wallet], and usually arrives within [five working days|about six weeks].",
    ),
    "change": (
        "tickets",
        "I booked the wrong day for {port}. Can I move my ticket?",
        "You can move your ticket to {port} [until check-in closes|only within today]. The first change [is free of "
        "charge|costs twenty pounds]. If the new sailing is dearer, you pay [just the difference|its whole fare]. "
        "Make the change [under Manage Booking|by calling us]. Your return trip [stays as booked|gets cancelled too].",
    ),
    "children": (
        "tickets",
        "What do my children, aged 3 and 12, pay on the ferry to {port}?",
        "Your three-year-old [travels for free|pays a quarter], and [still needs a ticket|can simply walk on]. Your "
        "twelve-year-old pays [half the adult fare|full price already]. A family ticket to {port} covers [up to "
        "three|any number of] children. They must be [with an adult|wearing name badges] during the crossing.",
    ),
    "storm": (
        "disruption",
        "A storm is forecast for Friday. Will the ferry to {port} still run?",
        "The captain decides [by six that morning|about one week earlier]. We will tell you [by text message|on "
        "harbour posters]. If the sailing to {port} is cancelled, you can [rebook or be refunded|claim from "
        "insurers]. Changing to Thursday now [costs you nothing|carries our usual fee]. Hotel bills are [not covered "
        "for weather|always paid back].",
    ),
    "delay": (
        "disruption",
        "Our ferry reached {port} three hours late with engine trouble. Can I claim anything?",
        "For that delay you can claim [half your fare|one drinks voucher]. Send us [the online form|a signed letter] "
        "within [two months of|one day after] your trip to {port}. We also repay [meals with receipts|any lost "
        "earnings]. You should hear from us [within ten days|sometime next year].",
    ),
    "lost": (
        "disruption",
        "I left my coat on the ferry to {port} yesterday. How do I get it back?",
        "Anything we find goes to [the harbour office|local police stations] at {port}, and is kept for [up to thirty "
        "days|just one night]. Please [describe your coat|quote a seat number] on the lost property form. You can "
        "collect it [on any weekday|by appointment only], or we can post it [for the postage|free, worldwide].",
    ),
    "camper": (
        "boarding",
        "Can I bring a seven-metre camper van to {port}?",
        "Yes, book it to {port} as [a long vehicle|an ordinary car]. The height limit on deck is [4.2 metres "
        "overall|never checked here]. Gas bottles must be [turned off and secured|left behind ashore]. Anything on a "
        "rear rack [counts towards its length|travels without charge]. Sleeping in the van is [not allowed "
        "at sea|fine on longer trips].",
    ),
}
_FACT = re.compile(r"\[(.+?)\|(.+?)\]")


def campaign(release: int, skill: float) -> list[dict[str, str]]:
    """Writes a release's answers. A fact is about as hard for every release, so answers change a little at a time."""
    rows = []
    for (topic, (category, question, answer)), port in product(TOPICS.items(), PORTS):
        task, answer = f"{topic}-{port.lower()}", answer.format(port=port)
        hardness, luck = random.Random(f"{SEED} {task}"), random.Random(f"{SEED} {task} {release}")
        said = answer
        for fact in _FACT.finditer(answer):
            right = hardness.random() + luck.gauss(0, 0.08) < skill
            said = said.replace(fact[0], fact[1 if right else 2])
        rows.append(
            {
                "task_id": task,
                "category": category,
                "prompt": question.format(port=port),
                "reference": _FACT.sub(r"\1", answer),
                "output": f"{luck.choice(OPENINGS)} {said} {luck.choice(CLOSINGS)}",
            }
        )
    return rows


@contextmanager
def scene(day: int, job: str) -> Iterator[None]:
    """Sets the date and the judge's strictness, and seeds the ids of sittings, so that a rerun makes the same studies."""
    ids = random.Random(f"{SEED} {day} {job}")
    with (
        rehearse(START + timedelta(day), stricter=STRICTER_BY if day >= STRICTER_FROM else 0),
        patch("secrets.token_hex", lambda size: ids.randbytes(size).hex()),
    ):
        yield


def play(workspace: Path, nights: range = NIGHTS) -> None:
    """Scores each release on its day and compares it with the one before, while the first comparison is watched."""
    judge, anchor, release = NOISY, None, 0
    for day in range(max(RELEASES) + 1):
        if day in nights:
            with scene(day, "watch"):
                workbench.watch("simulated-2.0", sample=TASKS_A_NIGHT, workspace=workspace)
        with scene(day, "release"):
            if day == BRIDGE_DAY:
                judge = STEADY
                anchor = workbench.bridge(anchor, name="simulated-bridge", workspace=workspace, **judge).name
            if day not in RELEASES:
                continue
            release += 1
            old, new = f"tern-{release - 1}.0", f"tern-{release}.0"
            common = {"range": (0, 100), "seed": SEED, "workspace": workspace, **judge}
            workbench.score(campaign(release, RELEASES[day]), name=f"{new}-scores", save_as=new, repeats=0, **common)
            if release > 1:
                rules = {"require": "no-regression", "rescore": True, "repeats": 20, "anchor": anchor}
                anchor = workbench.compare(old, new, name=f"simulated-{release}.0", **rules, **common).name


def make(bundle: Path, nights: range = NIGHTS) -> None:
    """Writes the bundle of the comparisons. The campaigns carry their scores, so the scorings stay behind."""
    with TemporaryDirectory() as folder:
        play(Path(folder), nights)
        with Store(Path(folder)) as store, bundle.open("wb") as file:
            studies = [store.sealed(one.name) for one in store.studies() if family_of(one.protocol) == "comparison"]
            *earlier, latest = (replace(one, notices=(NOTICE, *one.notices)) for one in studies)
            write_studies(store, [latest, *earlier], file, withheld=False)


if __name__ == "__main__":
    make(Path(__file__).with_name("simulated.zip"))
