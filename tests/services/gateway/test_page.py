import json
import re

import pytest
from playwright.sync_api import expect

from peirce_runtime.system import embedded
from tests.fakes.scripted import HYPOTHESIS, paper, unrelated
from tests.services.gateway.serving import CONTESTED, inline, secret, served, source_id

pytestmark = pytest.mark.browser


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard never reaches {target}")


@pytest.mark.models
def test_the_dpp4_papers_are_uploaded_judged_read_and_corrected(page, home, shared):
    with served(embedded(home)) as server:
        page.goto(server.url)
        page.get_by_label("Hypothesis", exact=True).fill(
            "DPP-4 inhibitors improve HbA1c in diabetics"
        )
        page.locator("#files").set_input_files(sorted(shared.glob("data/files/dpp4_*.nxml")))
        expect(page.locator("#chosen li")).to_have_count(4)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#status")).to_have_text("running")
        expect(page.locator("#status")).to_have_text("completed", timeout=400_000)
        expect(page.locator(".outcome")).to_have_text("Supported")

        study = page.locator("#section-for .study").first
        quote = study.locator("mark").first.text_content()
        study.get_by_role("button", name="Open in the source").first.click()
        expect(page.locator("#reader mark")).to_have_text(quote)
        expect(page.locator("#reader mark")).to_be_in_viewport()
        page.get_by_role("button", name="Close").click()

        study.get_by_role("button", name="Correct").click()
        page.get_by_role("radio", name="Refutes").check()
        page.get_by_label("Reason").fill("The arms were swapped")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".outcome")).to_have_text(re.compile("Contested|Refuted"))
        expect(page.locator("#section-against")).to_contain_text("The arms were swapped")


def test_the_page_works_by_keyboard_from_the_token_to_the_slider(page, guarded):
    keys = page.keyboard
    page.goto(guarded.url)
    for token in ("wrong", secret("ada")):
        expect(page.get_by_label("Token", exact=True)).to_be_focused()
        keys.type(token)
        keys.press("Enter")
        if token == "wrong":
            expect(page.get_by_text("That token was refused.")).to_be_visible()
    expect(page.get_by_text("No runs yet.")).to_be_visible()
    tab_to(page, page.locator("[name=about]"))
    keys.insert_text(HYPOTHESIS)
    with page.expect_file_chooser() as chooser:
        tab_to(page, page.locator("#files"))
        keys.press("Space")
    data = CONTESTED[0]["text"].encode()
    chooser.value.set_files({"name": "papers.jsonl", "mimeType": "text/plain", "buffer": data})
    tab_to(page, page.get_by_role("button", name="Start"))
    keys.press("Enter")
    expect(page.locator(".outcome")).to_have_text("Contested")
    contested_at = page.locator("#run > div").get_attribute("data-seq")

    corrector = page.get_by_role("button", name="Correct the stance of Study c")
    tab_to(page, corrector)
    keys.press("Enter")
    keys.press("ArrowLeft")
    keys.press("Tab")
    keys.insert_text("It did lower it")
    keys.press("Tab")
    keys.press("Enter")
    expect(page.locator(".outcome")).to_have_text("Supported")
    expect(page.locator("#toast")).to_contain_text("Supported")
    expect(corrector).to_be_focused()
    expect(page.locator("#section-for")).to_contain_text("by ada")

    tab_to(page, page.get_by_role("link", name="Evidence graph"))
    keys.press("Enter")
    tab_to(page, page.locator(".graph [role=button]").first)
    keys.press("Enter")
    expect(page.locator("#reader mark")).to_contain_text("blood pressure")
    keys.press("Escape")

    tab_to(page, page.get_by_role("link", name="Timeline"))
    keys.press("Enter")
    slider = page.get_by_role("slider")
    tab_to(page, slider)
    for _ in range(int(slider.input_value()) - int(contested_at)):
        keys.press("ArrowLeft")
    expect(page.locator(".outcome")).to_have_text("Contested")
    expect(slider).to_be_focused()
    page.get_by_role("link", name="Verdict", exact=True).press("Enter")
    expect(page.locator("#section-against .study")).to_have_count(1)
    expect(corrector).to_have_count(0)
    page.get_by_role("link", name="Back to now").press("Enter")
    expect(page.locator(".outcome")).to_have_text("Supported")


def test_an_open_run_takes_dropped_files_and_follows_what_others_do(page, server):
    result = server.finished(server.start(inline(paper("a"))))
    page.goto(f"{server.url}/#/runs/{result['run_id']}")
    expect(page.locator(".outcome")).to_have_text("Supported")
    dropped = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "more.jsonl"));
            return transfer;
        }""",
        json.dumps(paper("z", "raised")),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(page.locator(".outcome")).to_have_text("Contested")
    server.do(server.client.retract(source_id(result, "a"), "Fabricated"))
    expect(page.locator(".outcome")).to_have_text("Refuted")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "Refuted" in download.value.path().read_text()


def test_a_mistake_is_explained_and_what_was_typed_stays(page, server):
    page.goto(f"{server.url}/#/runs/nothing")
    expect(page.locator("#run")).to_contain_text("There is no run")
    page.get_by_role("link", name="New run").click()
    page.locator("[name=about]").fill(HYPOTHESIS)
    page.get_by_text("Search, model and settings").click()
    page.get_by_label("Settings").fill("suported_at=0.7")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#start .error")).to_contain_text("Did you mean supported_at?")
    expect(page.locator("[name=about]")).to_have_value(HYPOTHESIS)


def test_the_page_stays_small_however_many_sources_a_run_has(page, server):
    """benchmarks/page.py measures it with 5,000."""
    records = [*(paper(f"p{n}") for n in range(25)), *map(unrelated, range(275))]
    run = server.finished(server.start(inline(*records), settings={"neighbours": 0}))["run_id"]
    for view in ("result", "graph", "timeline", "why", "sources"):
        page.goto(f"{server.url}/#/runs/{run}/{view}")
        expect(page.locator(f"#view-{view}")).to_be_visible()
        assert page.locator("#run *").count() < 1500, view
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("51–100 of 300")
    page.get_by_label("Filter the sources").press_sequentially("ice274")
    expect(page.locator(".sources tbody tr")).to_have_count(1)
    expect(page.get_by_label("Filter the sources")).to_be_focused()
