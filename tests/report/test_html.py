import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from gridcast.report.html import write_report
from tests.report.made_runs import HOSTILE, RIGHT, make_run

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    answers = {"rules": "GaaG/GaaG", "loop@mock": "GgEH/WgGG", f"{HOSTILE[:43]}@mock": "naWG/naWG"}
    run = make_run(
        tmp_path_factory.mktemp("run"), answers, leaked="D", output=HOSTILE, statement=RIGHT + HOSTILE
    )
    # Away from the run, as it would be once forwarded.
    report = write_report(run, tmp_path_factory.mktemp("forwarded"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_context(offline=True).new_page(), report.as_uri()
        browser.close()


@pytest.fixture
def page(opened):
    page, address = opened
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url == address or problems.append(request.url))
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(address)
    yield page
    assert not problems and page.evaluate("window.hit") is None


def cell(page, scenario, column):
    return page.locator(".grid tbody tr").nth("ABCD".index(scenario)).locator("td").nth(column)


def test_it_opens_with_the_answer(page):
    expect(page.locator(".lead")).to_contain_text("loop (mock) named the cause in 4 of 5 trials")
    expect(page.locator("#ladder")).to_contain_text("4/5 +1 error")
    expect(page.locator("#ladder .floors")).to_contain_text("latest change")
    expect(page.locator("#ladder dt")).to_have_text(["rules"])
    expect(page.locator("#excluded-or-failed")).to_contain_text("README.md names the scenario")
    for section in ("ladder", "looked", "scenarios", "cost", "conclusions"):
        expect(page.locator(f"#{section} > .warning")).to_contain_text("not a real model")


def test_one_click_reaches_the_trial(page):
    cell(page, "A", 0).click()
    expect(page.locator("article h2")).to_have_text("rules, repeat 0")
    expect(page.locator(".truth")).to_contain_text("scaled-to-zero")
    expect(page.locator(".timeline b")).to_have_text(["The cause", "Alert", "Frozen"])
    expect(page.locator("dt:text('Cited it') + dd")).to_have_text("yes")
    expect(page.locator("mark").first).to_contain_text("zero")
    expect(page.locator("svg .cause title")).to_have_text("planning-api: 1 result")
    page.locator(".hypothesis button").click()
    expect(page.locator(".call summary")).to_contain_text("decisive")
    expect(page.locator(".call pre")).to_contain_text('<img src=x onerror="window.hit=1">')
    page.go_back()
    expect(page.locator(".grid")).to_be_visible()


def test_a_colour_opens_a_trial_with_that_outcome(page):
    cell(page, "A", 1).locator('[data-outcome="wrong after looking"]').click()
    expect(page.locator("article h2")).to_have_text("loop (mock), repeat 1")


def test_investigators_can_be_set_side_by_side_with_errors_and_non_answers(page):
    cell(page, "C", 1).locator(".count").click()
    expect(page.locator("article pre")).to_contain_text("provider down")
    page.get_by_title("Set side by side").last.click()
    expect(page.locator("article")).to_have_count(2)
    left, right = (each.bounding_box() for each in page.locator("article").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    page.locator("select").select_option(label="A seed 0")
    page.get_by_title("Set side by side").nth(1).click()
    expect(page.locator("#trial")).to_contain_text("no valid answer")


def test_a_citation_opens_what_a_prompt_handed_over(page):
    cell(page, "D", 1).locator(".count").click()
    expect(page.locator(".handed > summary")).to_contain_text("1 result decisive")
    page.locator(".hypothesis button").click()
    expect(page.locator(".handed pre")).to_be_visible()


def test_a_leaked_incident_says_so(page):
    cell(page, "D", 0).click()
    expect(page.locator("#trial .caveat")).to_contain_text("README.md names the scenario")


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    cell(page, "A", 0).click()
    page.locator(".call summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
