"""The main paths through the pages, in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PAGES = ["/", "/search", "/events", "/quotes", "/facts", "/topics", "/paths", "/link", "/cypher", "/review", "/nowhere"]

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="chromium is not installed")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, serve):
    """A page that may neither raise, nor break the content security policy, nor ask another host."""
    faults, pages = [], []

    def start(graph, **options):
        address = serve(graph.folder)
        pages.append(page := browser.new_page(base_url=address, **options))
        page.set_default_timeout(90_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        return page

    yield start
    for page in pages:
        page.close()
    assert faults == []


def test_from_the_home_page_to_an_article_by_keyboard(sample, visit):
    page = visit(sample)
    page.goto("/")
    page.keyboard.press("/")
    with page.expect_response("**/api/entities?q=Faceb&*"):
        page.keyboard.type("Faceb")
    expect(page.get_by_role("option").first).to_contain_text("Facebook")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Facebook")
    page.locator(".network.broad a", has_text="Instagram").press("Enter")
    expect(page.locator("h1")).to_have_text("Instagram")
    page.get_by_role("link", name="Facebook to buy Instagram").press("Enter")
    page.locator(".text").get_by_role("link", name="Mark Zuckerberg").press("Enter")
    expect(page.locator("h1")).to_have_text("Mark Zuckerberg")


def test_searching_linking_and_querying(sample, visit):
    page = visit(sample)
    page.goto("/search?q=(billion")
    expect(page.get_by_role("alert")).to_contain_text("not closed")
    page.get_by_label("Words to look for").fill("billion")
    page.keyboard.press("Enter")
    commonest = page.locator("aside .entity").first
    name = commonest.inner_text()
    commonest.click()
    expect(page.locator(".chosen")).to_have_text(name)
    expect(page.locator(".news mark").first).to_have_text("billion")

    page.goto("/link")
    expect(page.get_by_label("A text to link")).to_be_focused()  # autofocus waits for a frame, which may follow load
    page.keyboard.type("Jeff Bezos founded Amazon.")
    page.keyboard.press("Control+Enter")
    page.locator(".text").get_by_role("link", name="Amazon").click()
    expect(page.locator("#at-19 .tag").first).to_be_visible()

    page.goto("/cypher")
    page.get_by_label("A query").fill("MATCH (e:Entity {id: 'Q355'}) RETURN e.name")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text("Facebook")


def test_reviewing_by_keyboard(sample, visit, writer):
    page = visit(sample)
    page.goto("/review?kind=links")
    page.get_by_label("Token").fill(writer["authorization"].split()[1])
    page.keyboard.press("Enter")
    expect(page.locator(".doubt").first).to_be_focused()
    page.keyboard.type("yjn")
    expect(page.locator(".outcome").nth(2)).to_have_text("Saved: No")
    assert [" is not " in each["decision"] for each in sample.decisions()] == [True, False]
    page.keyboard.press("u")
    expect(page.locator(".outcome").nth(2)).to_have_text("Undone")
    assert len(sample.decisions()) == 1


def test_no_page_is_wider_than_a_phone_and_dark_is_dark(sample, visit):
    page = visit(sample, viewport={"width": 360, "height": 700}, color_scheme="dark")
    for path in [*PAGES, "/entities/Q355", "/articles/demo-01", "/paths?from=Q36215&to=Q95"]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_an_empty_graph_says_what_to_do(graph, visit):
    page = visit(graph)
    assert [page.goto(path).status for path in reversed(PAGES)] == [404] + [200] * 10
    expect(page.locator("pre")).to_contain_text("newsgraph load")
