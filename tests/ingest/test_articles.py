import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.ingest.helpers import BODY, page, stored, zipped

FIELDS = "text, title, url, published, author, source"
MEANT = ("Some text.", "Head", "https://a.example/x", "2024-03-31", "Ada, Bo", "Wire")


@pytest.mark.parametrize(
    "content",
    [
        'Body,Headline,Link,Date,Byline,Publisher\nSome text.,Head,https://a.example/x,31 March 2024,"Ada, Bo",Wire\n',
        json.dumps(
            {
                "status": "ok",
                "articles": [
                    {
                        "content": "Some text.",
                        "title": "Head",
                        "url": MEANT[2],
                        "publishedAt": MEANT[3],
                        "authors": [{"name": "Ada"}, "Bo"],
                        "source": {"id": None, "name": "Wire"},
                    }
                ],
            }
        ),
        json.dumps(
            {
                "content": "Some text .",
                "content_original": "Some text.",
                "title": "Head",
                "url": MEANT[2],
                "date": MEANT[3],
                "authors": MEANT[4],
                "thread": {"site": "Wire"},
            },
            indent=2,
        ),
    ],
    ids=["csv", "api", "document"],
)
def test_usual_field_names(graph, file, content):
    assert graph.link(file("download", content)).causes == []
    assert stored(graph, FIELDS) == [MEANT]


def test_another_header_is_named_with_column(graph, file):
    path = file("a.csv", "Nr,Story,Kind\n7,Some text.,article\n")
    assert "columns={'text': " in graph.link(path).causes[0]
    graph.link(path, columns={"text": "Story", "id": "Nr"})
    assert stored(graph, "id, text") == [("7", "Some text.")]


def test_text_files_in_an_archive_are_one_origin(graph, file):
    texts = {"a/1.txt": "Sales, more\r\n\r\nIt rose.\r\n", "b/1.txt": "\ufeffIt fell."}
    graph.link(file("news.zip", zipped(texts)))
    assert stored(graph) == ["Sales, more\r\n\r\nIt rose.\r\n", "It fell."]
    assert [id.partition("#")[0] for id in stored(graph, "id")] == ["1.txt", "1.txt"]
    assert graph.stats()["origins"] == {"news.zip": {"articles": 2}}


def test_an_article_past_the_limit_is_refused(graph, file):
    assert "10 MB" in graph.link(file("a.txt", "word " * 2_000_001)).causes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_web_page(graph, file, encoding):
    graph.link(file("saved", page(encoding).encode(encoding)))
    ((text, *rest),) = stored(graph, "text, title, published, author")
    assert (text.endswith(BODY), "Subscribe" in text, rest) == (
        True,
        False,
        ["Zyntrel grows", "2024-03-31", "Ada Quill"],
    )


def test_a_page_that_declares_no_encoding_is_not_guessed_at(graph, file):
    path = file("a.html", page().replace('<meta charset="utf-8">', "").encode("cp1252"))
    assert "`encoding`" in graph.link(path).causes[0]
    graph.link(path, encoding="cp1252")
    assert stored(graph)[0].endswith(BODY)


def web_archive():
    archive = io.BytesIO()
    writer = WARCWriter(archive, gzip=False)
    for name, status, kind in (
        ("x", "200 OK", "text/html; charset=cp1252"),
        ("y", "404 No", "text/html"),
        ("z", "200 OK", "image/png"),
    ):
        headers, content = StatusAndHeaders(status, [("Content-Type", kind)], "HTTP/1.1"), page().encode("cp1252")
        writer.write_record(
            writer.create_warc_record(
                f"https://a.example/{name}", "response", io.BytesIO(content), len(content), http_headers=headers
            )
        )
    writer.write_record(
        writer.create_warc_record(
            "https://a.example/w", "conversion", io.BytesIO(b"Head\nSome text."), 15, warc_content_type="text/plain"
        )
    )
    return archive.getvalue()


def test_warc_and_wet(graph, file):
    assert graph.link(file("a.warc", web_archive())).skipped == 2
    assert stored(graph, "url, title") == [("https://a.example/x", "Zyntrel grows"), ("https://a.example/w", "Head")]
    assert stored(graph)[0].endswith(BODY)


def test_a_web_archive_that_is_cut_off_says_so(graph, file):
    assert "ends early" in graph.link(file("a.warc", web_archive()[:-10])).causes[0]
    assert len(stored(graph)) == 1


@pytest.mark.parametrize(
    ("was", "now", "cause"), [(b"Some text.", b"Some more text.", "Content-Length"), (b"\r\n", b"\r", "line ends")]
)
def test_a_web_archive_that_was_edited_gives_no_cut_text(graph, file, was, now, cause):
    edited = b"WARC/" + web_archive().rpartition(b"WARC/")[2].replace(was, now)
    assert cause in graph.link(file("a.wet", edited)).causes[0]
    assert stored(graph) == []


RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Wire</title><item><title>Café</title>
<link>https://a.example/x</link><pubDate>Sun, 31 Mar 2024 11:30:00 +0200</pubDate>
<description>&lt;p&gt;AT&amp;amp;T rose.&lt;/p&gt;&lt;p&gt;Then fell.&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title><entry><title>Café</title><link href="https://a.example/x"/>
<updated>2024-03-31T09:30:00Z</updated><summary>AT</summary><content type="text">AT&amp;T rose.\nThen fell.</content></entry></feed>"""


@pytest.mark.parametrize("content", [RSS.encode("latin-1"), ATOM], ids=["rss", "atom"])
def test_feeds(graph, file, content):
    assert graph.link(file("feed", content)).causes == []
    assert stored(graph, FIELDS) == [
        ("AT&T rose.\nThen fell.", "Café", "https://a.example/x", "2024-03-31T09:30:00Z", None, "Wire")
    ]


def test_a_feed_that_is_cut_off_or_in_an_undeclared_encoding_says_so(graph, file):
    assert "not valid XML" in graph.link(file("a.rss", RSS.encode("latin-1")[:-20])).causes[0]
    path = file("b.atom", ATOM.encode("cp1252"))
    assert "`encoding`" in graph.link(path).causes[0]
    assert graph.link(path, encoding="cp1252").causes == []


def test_mediawiki(graph, file):
    text = "{{date|March 31, 2024}}[[File:a.jpg|thumb|A photo]]'''[[Zyntrel AS|Zyntrel]]''' hired {{w|Ada Quill}}.&lt;ref&gt;x&lt;/ref&gt;\n== Sources ==\n* y"
    pages = [
        ("News", 0, "", text),
        ("Talk:News", 1, "", "Hm"),
        ("Old", 0, '<redirect title="News"/>', "#REDIRECT [[News]]"),
    ]
    xml = "".join(
        f"<page><title>{t}</title><ns>{n}</ns>{r}<revision><text>old</text></revision><revision><text>{x}</text></revision></page>"
        for t, n, r, x in pages
    )
    graph.link(
        file("wiki.xml", f"<mediawiki><siteinfo><base>https://w.example/wiki/Main</base></siteinfo>{xml}</mediawiki>")
    )
    assert stored(graph, "text, title, url, published") == [
        ("Zyntrel hired Ada Quill.", "News", "https://w.example/wiki/News", "2024-03-31")
    ]


TWEET = {"id_str": "12", "created_at": "Sun Mar 31 09:30:00 +0000 2024", "full_text": "AT&amp;T rose."}


@pytest.mark.parametrize(
    "content",
    [
        [
            {
                "id_str": "12",
                "created_at": TWEET["created_at"],
                "text": "AT…",
                "extended_tweet": TWEET,
                "entities": {},
                "source": "<a>",
            }
        ],
        [
            {
                "data": [
                    {"id": "12", "created_at": "2024-03-31T09:30:00.000Z", "text": "AT&amp;T rose.", "author_id": "1"}
                ],
                "meta": {},
            }
        ],
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": TWEET}], indent=2),
    ],
    ids=["v1", "v2", "archive"],
)
def test_tweets(graph, file, content):
    graph.link(file("tweets", content))
    assert stored(graph, "id, text, published, source") == [("12", "AT&T rose.", "2024-03-31T09:30:00Z", "twitter")]


def test_each_command_points_to_the_other(graph, file):
    assert "`link`" in graph.load(file("a.csv", "title,body\nA,B\n")).causes[0]
    assert "`link`" in graph.load(file("a.rss", ATOM)).causes[0]
    assert "`load`" in graph.link(file("e.csv", "id,name\n1,B\n")).causes[0]
