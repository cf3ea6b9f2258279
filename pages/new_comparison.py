"""From two campaigns to a sealed comparison."""

import streamlit as st

from workbench.ui import text
from workbench.ui.new_comparison import memory
from workbench.ui.new_comparison.campaigns import choose_campaigns
from workbench.ui.new_comparison.check import check_and_seal
from workbench.ui.new_comparison.following import bridge, extend
from workbench.ui.new_comparison.judging import choose_judging
from workbench.ui.new_comparison.locked import show_locked
from workbench.ui.new_comparison.rules import carried_over, choose_rules
from workbench.ui.new_comparison.start import start_from, start_from_ranking


def compose() -> None:
    amends = st.query_params.get("amends")
    st.title("Amend a comparison" if amends else "New comparison")
    ranking = None if amends else st.query_params.get("top")
    start = start_from_ranking(ranking) if ranking else start_from(amends, st.query_params.get("rescore") == "1")
    if amends:
        again = " Verdicts made elsewhere must be given again." if start.imported else ""
        text.body(
            f"This begins with the settings of {amends}, which stays as it is. Its judge's verdicts and people's "
            f"votes are kept wherever the question is the very same, so only what is new is asked.{again}"
        )
    elif ranking:
        text.body(f"This duels the top two of {ranking} under its settings. The runner-up is the baseline.")
    else:
        st.caption(
            "Everything is decided before the first verdict, then sealed. Until then nothing is stored or spent."
        )

    st.button("Start again", type="tertiary", icon=":material/restart_alt:", on_click=memory.forget)

    text.step(1, "Campaigns", "Two versions' work on the same tasks.")
    chosen = choose_campaigns(start)
    start = carried_over(start, chosen)

    text.step(2, "Judge", "It sees both versions' work on a task, unnamed, and says which is better and by how much.")
    judging = choose_judging(start, chosen)

    text.step(3, "Rubric and scale", "The usual settings suit most comparisons.")
    rules = choose_rules(start, chosen)

    text.step(4, "Check and seal", "See what the judge will get and what it will cost, before you commit to it.")
    if chosen is None:
        text.notice("Choose the campaigns in step 1 to go on.", "info")
    elif judging is None:
        text.notice("Complete step 2 to go on: a judge, with any model and address that it needs, or a file.", "info")
    elif rules is None:
        text.notice("Complete the scale and anchor in step 3 to go on.", "info")
    else:
        check_and_seal(start, chosen, judging | rules)


# No st.stop() here: Streamlit would then keep the state of a form that was left.
if sealed := st.query_params.get("comparison"):
    show_locked(sealed)
elif extended := st.query_params.get("extends"):
    extend(extended)
elif bridged := st.query_params.get("bridge"):
    bridge(bridged)
else:
    compose()
