import gzip
import ssl
import subprocess
import sys
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from newsgraph.core.errors import BadInput
from newsgraph.ingest.watch import folders
from newsgraph.ingest.watch.robots import parse_rules
from newsgraph.ingest.watch.web import AGENT, is_public
from tests.ingest.helpers import BODY, page, stored


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, content = self.server.pages.get(self.path, (404, {}, ""))
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, content = 304, ""
        self.server.asked.append((self.path, status))
        self.server.logins.append(self.headers["Authorization"])
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            for chunk in content() if callable(content) else [content]:
                self.wfile.write(chunk if isinstance(chunk, bytes) else chunk.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.asked = {"/story": (200, {"Content-Type": "text/html"}, page())}, []
        server.logins = []
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def site():
    with serving() as server:
        yield server


@pytest.fixture
def look(graph, site):
    """One round over the site's /feed."""
    return lambda **options: graph.watch(f"{site.url}/feed", once=True, **{"allow_hosts": [site.host]} | options)


def feed(*links, etag="1", text="A teaser."):
    items = "".join(
        f"<item><title>Head</title><link>{link}</link><description>{text}</description></item>" for link in links
    )
    return 200, {"ETag": etag, "Content-Type": "text/xml"}, f"<rss><channel>{items}</channel></rss>"


def test_a_teasers_page_is_fetched_and_each_item_is_taken_once(graph, site, look):
    site.pages["/feed"] = feed("/story", "/story")
    assert look().new == 1
    assert stored(graph)[0].endswith(BODY)
    assert stored(graph, "title, url, author") == [("Head", f"{site.url}/story", "Ada Quill")]
    look()
    site.pages["/feed"] = feed("/story", etag="2")
    assert look().articles == 0
    assert site.asked == [("/feed", 200), ("/robots.txt", 404), ("/story", 200), ("/feed", 304), ("/feed", 200)]


def test_a_whole_article_needs_no_page(site, look):
    site.pages["/feed"] = feed("/story", text=BODY * 6)
    assert (look().new, site.asked) == (1, [("/feed", 200)])


def test_robots_txt_is_honoured_through_redirects(graph, site, look):
    site.pages |= {
        "/feed": feed("/story", "/moved"),
        "/moved": (302, {"Location": "/story"}, ""),
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /sto"),
    }
    look()
    assert stored(graph) == ["A teaser.", "A teaser."]
    assert ("/story", 200) not in site.asked


@pytest.mark.parametrize(
    ("path", "allowed"), [("/a/x", False), ("/a/open/x", True), ("/b.pdf", False), ("/b.pdf?x", True), ("/c", True)]
)
@pytest.mark.parametrize("agent", ["NewsGraph", "newsgraph/0.1"])
def test_robots_rules(agent, path, allowed):
    text = f"User-agent: *\nDisallow: /\n\nUser-agent: {agent}\nUser-agent: x\nDisallow: /a\nAllow: /a/open # yes\nDisallow: /*.pdf$"
    assert parse_rules(text).can_fetch(f"https://a.example{path}", AGENT) is allowed


def test_a_long_crawl_delay_leaves_a_page_for_a_later_round(site, look):
    site.pages |= {"/feed": feed("/story", "/next"), "/robots.txt": (200, {}, "User-agent: *\nCrawl-delay: 60")}
    assert look().new == 1
    assert [path for path, _ in site.asked] == ["/feed", "/robots.txt", "/story"]


def test_retry_after_is_honoured_even_after_a_restart(site, look):
    site.pages["/feed"] = (429, {"Retry-After": "3600"}, "")
    assert [look().rejected, look().rejected] == [0, 0]
    assert site.asked == [("/feed", 429)]


def test_a_page_that_is_down_is_tried_again(graph, site, look):
    story = site.pages["/story"]
    site.pages |= {"/feed": feed("/story"), "/story": (500, {}, "")}
    assert look().articles == 0
    site.pages["/story"] = story
    look()
    assert stored(graph)[0].endswith(BODY)


def test_a_link_is_never_followed_to_a_private_address(graph, site, look, file):
    with serving() as private:
        links = [
            f"{private.url}/story",
            f"http://localhost:{private.server_port}/story",
            "/moved",
            file("a.html", page()).as_uri(),
        ]
        site.pages |= {"/feed": feed(*links), "/moved": (302, {"Location": links[0]}, "")}
        look()
        site.pages["/feed"] = feed("/story", etag="2")
        look(allow_hosts=[])
        site.pages["/feed"] = site.pages["/moved"]
        assert "private address" in look().causes[0]
        assert private.asked == []
    assert set(stored(graph)) == {"A teaser."}
    assert ("/story", 200) not in site.asked


def test_https_needs_a_certificate_that_is_trusted(graph, site, monkeypatch):
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=wire -addext subjectAltName=IP:127.0.0.1 -keyout key -out own.pem"
    )
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain("own.pem", "key")
    accept = site.get_request

    def secured():
        plain, address = accept()
        return context.wrap_socket(plain, server_side=True), address

    site.get_request, site.pages["/feed"] = secured, feed("/story")
    look = partial(graph.watch, f"https://{site.host}/feed", once=True, allow_hosts=[site.host])
    assert "certificate verify failed" in look().causes[0]
    monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
    assert (look().new, stored(graph, "url")) == (1, [f"https://{site.host}/story"])


def test_which_addresses_are_private():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1"
    assert [address for address in private.split() if is_public(address)] == []
    assert is_public("93.184.216.34") and is_public("2606:2800:220:1::1")


def test_limits_of_size_and_time(site, look):
    def trickle():
        while True:
            time.sleep(0.02)
            yield " "

    site.pages["/feed"] = feed("/story", text="x" * 2000)
    assert "`max_bytes`" in look(max_bytes=1000).causes[0]
    site.pages["/feed"] = (200, {}, trickle)
    assert "`timeout`" in look(timeout=0.3).causes[0]


def test_a_news_sitemap_under_an_index(graph, site, look):
    news = "<n:news><n:publication><n:name>Wire</n:name></n:publication><n:publication_date>2024-04-01</n:publication_date><n:title>Head</n:title></n:news>"
    urls = f'<urlset xmlns="urn:s" xmlns:n="urn:n"><url><loc>{site.url}/story</loc>{news}</url></urlset>'
    site.pages["/news.xml.gz"] = (200, {}, gzip.compress(urls.encode()))
    site.pages["/feed"] = (200, {}, "<sitemapindex><sitemap><loc>/news.xml.gz</loc></sitemap></sitemapindex>")
    assert [look().new, look().articles] == [1, 0]
    assert stored(graph, "title, published, source") == [("Head", "2024-04-01", "Wire")]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is open")
def test_a_file_is_taken_once_and_only_when_it_is_written(graph, file, monkeypatch):
    monkeypatch.setattr(folders, "QUIET", 0.01)
    file("in/b.txt.part", "Not yet.")
    with file("in/a.txt", "").open("w") as writing:
        writing.write("The first half")
        writing.flush()
        assert graph.watch("in", once=True).articles == 0
        writing.write(" and the second.")
    assert [graph.watch("in", once=True).articles for _ in range(2)] == [1, 0]
    assert stored(graph) == ["The first half and the second."]


def test_a_target_that_is_down_does_not_end_the_watch(graph, site):
    rounds = []

    def after(report):
        rounds.append((report.rejected, report.new))
        site.pages["/feed"] = feed("/story", text=BODY * 6)
        if len(rounds) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph.watch(f"{site.url}/feed", every=0.01, on_round=after)
    assert rounds == [(1, 0), (0, 1)]


def test_items_are_known_by_their_guids_and_are_corrected(graph, site, look):
    def serve(*items):
        listed = (
            f"<item><guid isPermaLink='false'>{guid}</guid><link>{site.url}/live</link><title>{title}</title>"
            f"<description>{text}</description></item>"
            for guid, title, text in items
        )
        site.pages["/feed"] = 200, {"Content-Type": "text/xml"}, f"<rss><channel>{''.join(listed)}</channel></rss>"
        return look(effort="fast")

    one, two = ("1", "One", "Shares fell on Monday in early trading."), ("2", "Two", "Oil climbed in Norway.")
    assert serve(one, two).new == 2
    report = serve((*one[:2], one[2].replace("Monday", "Tuesday")), two, ("2", "Three", "Whales were seen."))
    assert (report.articles, report.new, report.corrected) == (2, 1, 1)


def test_a_target_that_cannot_be_watched_is_refused(graph):
    for target in ("typo", "ftp://a.example/feed"):
        with pytest.raises(BadInput, match="follows folders"):
            graph.watch(target)


def test_a_feeds_password_and_keys_reach_no_log_and_no_file(graph, site, caplog):
    site.pages["/SECRET1/SECRET2?key=SECRET3"] = feed("gone?key=SECRET3", text="A teaser.")
    place = f"http://user:SECRET4@{site.host}/SECRET1"
    report = graph.watch(
        f"{place}/SECRET2?key=SECRET3", f"{place}/rss.xml", f"{place}/a/rss.xml", once=True, allow_hosts=[site.host]
    )
    assert report.causes == [f"{site.url}/…/rss.xml (place {at}): the server answered 404" for at in (2, 3)]
    assert f"{site.url}/…/gone?…: the server answered 404" in caplog.text
    assert "SECRET" not in caplog.text + "".join(log.read_text() for log in graph.folder.glob("rejects/*.log"))
    assert "SECRET4" not in str([stored(graph, "url"), graph.store.rows("SELECT * FROM watched")])
    login = "Basic " + b64encode(b"user:SECRET4").decode()
    assert site.logins == [login, None, None, login, login]
    with pytest.raises(BadInput, match=r"^ftp:…: it is not"):
        graph.watch("ftp://user:SECRET4@host/feed", once=True)
