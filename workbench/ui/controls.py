"""Messages are written for the command line. Where the app has a control for a flag, a page names the control."""

import re

_OTHER_EVIDENCE = "(a file under Other evidence, when you seal or amend)"

PHRASES = {
    # Campaigns
    "(--common-tasks leaves them out)": "(a box in step 1 leaves them out, when you seal or amend)",
    "Raise --sample, or add --common-tasks.": "Raise Tasks to judge, or leave out the tasks that the candidate lacks.",
    "Raise --sample, or leave it out.": "Raise Tasks to judge, or empty it.",
    "Name the id column with --field task_id=COLUMN.": "Choose the Task id under columns and preview.",
    "Give --tasks FILE or --field prompt=COLUMN.": "Choose the Prompt column, or add a file of briefs in step 1.",
    " with --target-role.": " under Conversations and briefs.",
    "--sheet names another.": "Name another under How the file is read.",
    "Choose one with --sheet NAME.": "Name one under How the file is read.",
    "--sheet takes: ": "It has: ",
    "give --encoding NAME.": "name the encoding under How the file is read.",
    # Judges and runs
    "use --judge simulated.": "choose the simulated judge.",
    "--judge names one judge twice. To ask a judge more than once, use --draws.": (
        "One judge is named twice. To ask a judge more than once, raise Draws."
    ),
    "--judge human cannot sit": "People cannot sit",
    "--base-url must be an http": "The address must be an http",
    "Name the variable that holds one with --api-key-env, and run again.": "Type it in the key field, and try again.",
    "with --judge-option max_tokens=N.": "under the judge's Options, in an amended comparison.",
    "with --price IN,OUT (US dollars a million tokens), or use --max-calls.": "under Limits, or set Most calls.",
    "with --price IN,OUT (US dollars a million tokens)": "under Limits when you run",
    "--budget needs a price": "A budget needs a price",
    "within the --budget of": "within the budget of",
    "Stopped at --max-calls ": "Stopped at the limit on calls, ",
    "--max-calls makes a batch smaller.": "Most calls, under Limits, makes a batch smaller.",
    # The scale
    "with --range LOW,HIGH.": "under Scale and anchor.",
    "--scale: a decisive margin": "A decisive margin",
    "or another --range.": "or another lowest and highest score.",
    "Give --range too.": "Give the lowest and the highest score too.",
    "Give --anchor, or run": "Amend it with a number under Scale and anchor, or run",
    # Findings
    "(--rescored)": _OTHER_EVIDENCE,
    "--rescored needs no assumption.": f"The baseline scored again {_OTHER_EVIDENCE} needs no assumption.",
    "--rescore would set": "Scoring both campaigns again would set",
    " (--rescore)": "",
    "with --random-labels if they are one.": "under Review → Agreement if they are such a sample.",
    "A second --judge would": "A second judge would",
    "With --stop-early a run": "With early stopping a run",
    "--repeats or --draws would": "Repeats or more draws would",
    "Use more --draws.": "Use more draws.",
    "Keep --orders both,": "Keep seating in both orders,",
    "with --orders both and --repeats.": "in both orders, with repeats.",
    "(add some, or raise --sample), or draw each more often (--draws),": "or draw each more often",
}
_ANY_PHRASE = re.compile("|".join(map(re.escape, sorted(PHRASES, key=len, reverse=True))))


def without_flags(message: str) -> str:
    return _ANY_PHRASE.sub(lambda found: PHRASES[found[0]], message)
