import io

import pytest
from PIL import Image, ImageDraw

from newsgraph.core.errors import BadInput
from newsgraph.graph.articles.pictures import write_tags
from newsgraph.ingest.articles.feeds import read_feed
from newsgraph.pictures.decoding import decoded
from newsgraph.queries.labels import article_key
from tests.ingest.helpers import BODY
from tests.ingest.test_watch import serving

TAGS = ["Red circle", "blue square", "cat", "protest"]


def saved(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def drawn(shape, colour):
    picture = Image.new("RGB", (300, 300), "white")
    getattr(ImageDraw.Draw(picture), shape)((60, 60, 240, 240), fill=colour)
    return saved(picture)


def test_a_picture_is_upright_and_on_white():
    (exif := Image.Exif())[0x0112] = 6
    assert decoded(saved(Image.new("CMYK", (40, 20)), "JPEG", exif=exif)).size == (20, 40)
    assert decoded(saved(Image.new("RGBA", (4, 4)))).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: drawn("ellipse", "red")[:400], "broken"),
        (lambda: b"<svg/>", "no picture"),
        (lambda: saved(Image.new("RGB", (4, 4)), "EPS"), "no picture"),
        (lambda: saved(Image.new("1", (8000, 7000))), "50 million pixels"),
        (lambda: bytes(30_000_001), "30 MB"),
    ],
)
def test_what_is_refused(content, cause):
    with pytest.raises(BadInput, match=cause):
        decoded(content())


def test_tags_are_searchable_and_outlast_a_relink_and_a_removal(sample):
    with sample.store.write() as transaction:
        write_tags(transaction, {article_key(sample.store, "demo-01"): {"press conference": 0.8}})
    sample.relink(all=True, effort="fast")
    sample.remove(article="demo-01")
    assert sample.search(picture="press conference")["total"] == 0
    sample.remove(article="demo-01", undo=True)
    assert [each["id"] for each in sample.search(picture="Press  Conference")["articles"]] == ["demo-01"]
    assert sample.article("demo-01")["picture_tags"] == [{"tag": "press conference", "score": 0.8}]
    assert {result.state for result in sample.check(dry_run=True)} == {"sound"}


def feed(*media):
    items = (
        f"<item><link>/{at}</link><description>{at} {BODY * 6}</description>{it}</item>" for at, it in enumerate(media)
    )
    return f'<rss xmlns:media="http://search.yahoo.com/mrss/"><channel>{"".join(items)}</channel></rss>'


def test_a_feed_names_its_pictures_and_by_default_none_is_fetched(graph):
    content = feed(
        '<media:content url="http://a.test/film" medium="video"/><media:thumbnail url="http://a.test/0"/>',
        '<enclosure url="http://a.test/sound" type="audio/mpeg"/>',
        '<enclosure url="/2.png" type="image/png"/>',
    )
    assert [item.picture for item in read_feed(content.encode()).items] == ["http://a.test/0", None, "/2.png"]
    with serving() as site:
        site.pages["/feed"] = 200, {}, feed('<enclosure url="/2.png" type="image/png"/>')
        assert graph.watch(f"{site.url}/feed", once=True, allow_hosts=[site.host], effort="fast").new == 1
    assert site.asked == [("/feed", 200)]


@pytest.mark.images
def test_files_get_the_users_own_tags(graph, wire, file):
    wire("a", "Acme has a new logo.")
    file("pictures/a.png", drawn("ellipse", "red")), file("pictures/b.png", drawn("rectangle", "blue"))
    found = graph.tag_pictures("pictures", file("broken.jpg", b"\xff\xd8\xff"), tags=TAGS)
    assert [each["tags"][0]["tag"] for each in found[:2]] == ["red circle", "blue square"]
    assert found[2]["error"] and "cat" not in str(found)
    stored, unknown = graph.tag_pictures("pictures", tags=TAGS, store=True)
    assert graph.article("a")["picture_tags"] == stored["tags"] and "no article 'b'" in unknown["error"]


@pytest.mark.images
def test_watch_tags_lead_pictures_under_its_limits_and_keeps_every_article(graph):
    with serving() as site, serving() as private:
        urls = ["/good.png", "/broken.png", "/large.png", "/barred.png", f"{private.url}/inner.png"]
        lead = f'<meta property="og:image" content="{site.url}/square.png">'
        page = f"<html><head>{lead}</head><body><p>{BODY * 3}</p></body></html>"
        listed = feed(*(f'<enclosure url="{url}" type="image/png"/>' for url in urls))
        site.pages |= {
            "/feed": (
                200,
                {},
                listed.replace("</channel>", "<item><title>Teaser</title><link>/page</link></item></channel>"),
            ),
            "/page": (200, {"Content-Type": "text/html"}, page),
            "/robots.txt": (200, {}, "User-agent: *\nDisallow: /barred"),
            "/good.png": (200, {}, drawn("ellipse", "red")),
            "/square.png": (200, {}, drawn("rectangle", "blue")),
            "/broken.png": (200, {}, b"GIF89a"),
            "/large.png": (200, {}, bytes(200_000)),
        }
        options = {"allow_hosts": [site.host], "max_bytes": 100_000, "pictures": True, "picture_tags": TAGS}
        assert graph.watch(f"{site.url}/feed", once=True, **options).new == 6
    assert private.asked == [] and "/barred.png" not in dict(site.asked)
    for tag, path in (("red circle", "/0"), ("blue square", "/page")):
        assert [each["url"] for each in graph.search(picture=tag)["articles"]] == [site.url + path]
