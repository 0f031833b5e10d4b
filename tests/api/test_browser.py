"""The main paths through the pages, in Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PAGES = ["/", "/search", "/events", "/quotes", "/facts", "/topics", "/paths", "/link", "/cypher", "/review", "/nowhere"]
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
CUT_OFF = """[...document.querySelectorAll("main a, main b")].filter(each => each.checkVisibility()
    && (each.clientWidth && each.scrollWidth > each.clientWidth + 1
        || each.matches(".entity") && /…$/.test(each.textContent))
).map(each => each.textContent)"""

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


def sign_in(page, writer, path):
    page.goto(f"/login?next={path}")
    page.get_by_label("Token").fill(writer["authorization"].split()[1])
    page.get_by_role("button", name="Continue").click()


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
    page.get_by_label("A query").fill("MATCH (e:Entity {id: 'Q355'}) RETURN e")
    page.keyboard.press("Control+Enter")
    page.get_by_role("cell").get_by_role("link", name="Facebook").click()
    page.get_by_role("link", name="Find a path").click()
    expect(page.get_by_label("From")).to_have_value("Facebook")
    page.get_by_label("To", exact=True).press_sequentially("Instag")
    page.get_by_role("option").first.click()
    expect(page.get_by_label("To", exact=True)).to_have_value("Instagram")
    page.get_by_role("button", name="Find paths").click()
    expect(page).to_have_url(re.compile("from=Q355&to=Q209330"))

    page.goto("/search")
    page.locator(".bars a").last.focus()
    page.keyboard.press("Home")
    articles = page.locator(".readout a").inner_text().split(",")[0]
    page.keyboard.press("Enter")
    expect(page.locator(".total")).to_have_text(articles)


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

    # Another editor answers first. The refusal takes no focus, so the next key goes where it was meant to.
    cards = page.locator(".doubt")
    sample.answer([{"ref": cards.nth(2).get_attribute("data-ref"), "present": False}])
    page.keyboard.press("y")
    expect(page.get_by_role("alert")).to_contain_text("decided in the meantime")
    expect(cards.nth(2)).not_to_be_focused()
    page.keyboard.press("u")
    expect(page.locator(".outcome").nth(2)).to_contain_text("Nothing was undone")
    assert len(sample.decisions()) == 2
    page.get_by_role("button", name="Save mine instead").click()
    expect(page.locator(".outcome").nth(2)).to_have_text("Saved: Yes")
    page.context.clear_cookies()
    cards.nth(1).get_by_role("button", name="No", exact=False).first.click()
    expect(page.get_by_role("alert")).to_contain_text("no longer signed in")


def test_an_editor_corrects_in_place_on_a_phone(sample, visit, writer):
    text = "Microsoft acquired LinkedIn. The deal pleased Zyntrel Robotics and Google."
    sample.link([{"id": "deal", "title": "A deal", "text": text}])
    page = visit(sample, **PHONE)
    sign_in(page, writer, "/articles/deal")
    page.locator("li:has(.claim)").get_by_role("button", name="It is wrong").tap()
    expect(page.locator(".rejected").first).to_contain_text("rejected by an editor")
    assert sample.facts("Microsoft") == []

    names = page.locator("section", has_text="Correct a name")
    names.get_by_role("link", name="Google").tap()
    page.get_by_role("button", name="Something that is not in the graph").tap()
    expect(page.locator(".text a", has_text="Google")).to_have_count(0)
    page.get_by_role("status").get_by_role("button", name="Undo").tap()
    expect(page.locator(".text a", has_text="Google")).to_have_count(1)

    names.get_by_role("link", name="Zyntrel Robotics").tap()
    page.get_by_role("button", name="Add it to the graph").tap()
    page.locator(".text").get_by_role("link", name="Zyntrel Robotics").tap()
    page.get_by_text("Correct this entity").tap()
    page.get_by_label("It is the same as").fill("Instagram")
    page.get_by_role("option").first.tap()
    page.get_by_role("button", name="Merge them").tap()
    page.get_by_role("link", name="All decisions").tap()
    expect(page.locator("main li").first).to_contain_text("Instagram is Zyntrel Robotics")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Undo").last.tap()
    expect(page.locator("main li")).to_have_count(2)
    assert len(sample.facts("Microsoft")) == 1
    page.get_by_role("button", name="Sign out").tap()
    expect(page.get_by_role("link", name="Sign in to correct")).to_be_visible()


def test_no_page_is_wider_than_a_phone_and_dark_is_dark(sample, visit):
    page = visit(sample, viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark")
    for path in [*PAGES, "/entities/Q355", "/articles/demo-01", "/paths?from=Q36215&to=Q95"]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert page.evaluate(CUT_OFF) == [], path
    page.goto("/search")
    page.locator(".bars").tap()
    page.locator(".readout a").tap()
    expect(page.locator(".chosen").first).to_contain_text("since")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_an_empty_graph_has_every_page(graph, visit):
    page = visit(graph)
    assert [page.goto(path).status for path in reversed(PAGES)] == [404] + [200] * 10
    expect(page.locator("h2")).to_have_text("This graph is empty")


def test_a_reader_turns_recommendations_on_and_erases_their_reads(graph, report, visit, writer):
    report()
    page = visit(graph, **PHONE)
    sign_in(page, writer, "/articles/f1")
    page.get_by_role("link", name="For you").click()
    page.get_by_label("Your name").fill("Zoë; 1")
    page.get_by_role("button", name="Turn it on").click()
    with page.expect_response("**/api/reads"):
        page.get_by_role("link", name="Bolt recalls rusty nuts").click()
    page.get_by_role("button", name="More like this").click()
    expect(page.locator(".news li").first).to_contain_text("which you liked")
    assert sorted((each["article"], each["action"]) for each in graph.reads("Zoë; 1")) == [
        ("r1", "more"),
        ("r1", "view"),
    ]
    page.get_by_role("button", name="erase my reads").click()
    expect(page.get_by_label("Your name")).to_be_visible()
    assert graph.reads("Zoë; 1") == []
    for path in (
        "/briefing?entity=acme&entity=bolt&since=2024",
        "/compare?entity=acme&entity=bolt",
        "/clusters",
        "/correlate",
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390 and page.evaluate(CUT_OFF) == [], path
