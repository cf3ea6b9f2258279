"""A released workspace's comparisons can be explained, and then bundled and verified with their explanations."""

import workbench
from tests.explain.support import by_files
from workbench.api.browsing import listing


def test_a_released_comparison_is_explained(stored, tmp_path):
    def model(system, user, form):
        return "D1 | T1" if "T1 |" in user else "Overlaps less | It shares fewer words with the reference."

    found = next(one for one in (workbench.show(entry.name) for entry in listing().comparisons) if one.duels)
    explained = by_files(found.name, tmp_path, model)
    (theme,) = explained.themes
    assert (explained.wins, explained.losses) == (found.duels.wins, found.duels.losses)
    assert workbench.show(found.name, duel=theme.duels[0]).winner != "tie"
    assert explained.name in [one.name for one in workbench.verify(found.report(tmp_path / "own.zip")).studies]
