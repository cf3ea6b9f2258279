from tests.ui.test_new_comparison import NEW, OLD, sealed_in, with_files


def test_the_form_shows_hits_in_context_and_takes_names_to_leave_in(visit, home):
    old = [row | {"model": "falcon-9-2026", "output": "The <b>Falcon 9</b> flew."} for row in OLD]
    screen = with_files(visit("new"), old, NEW).set("selectbox", "Judge", "simulated")
    assert "falcon-9 (6 in old, 0 in new)" in screen.text and "The <b>«Falcon 9»</b> flew." in screen.text
    screen.set("text_area", "Names to leave in", "Falcon 9")
    assert "Never redacted Falcon 9" in screen.text and "«Falcon 9»" not in screen.text
    screen.click("Seal the comparison")
    assert sealed_in(home)[0].attachments["redactions"]["kept"] == ["Falcon 9"]
