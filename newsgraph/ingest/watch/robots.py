"""What a site's robots.txt permits, by RFC 9309. The standard library's parser knows no wildcards."""

import re
import time

from protego import Protego

from newsgraph.core.errors import BadInput
from newsgraph.ingest.watch.web import AGENT, Postponed, Site, Web

_KEPT = 86_400  # seconds
_LONGEST_WAIT = 10  # seconds of a Crawl-delay that are slept through; a longer one is waited out between rounds
_AGENT_WITH_VERSION = re.compile(rf"(user-agent[ \t]*:[ \t]*{AGENT})/\S*", re.IGNORECASE)


def parse_rules(text: str) -> Protego:
    """Protego would take "User-agent: newsgraph/1.0" for another agent."""
    return Protego.parse(_AGENT_WITH_VERSION.sub(r"\1", text))


class Robots:
    def __init__(self, web: Web) -> None:
        self.web = web
        self._rules: dict[Site, tuple[float, Protego]] = {}
        self._visited: dict[Site, float] = {}

    def permit(self, url: str) -> None:
        """Returns once the address may be fetched."""
        site = Site.of(url)
        if site not in self._rules or time.time() - self._rules[site][0] > _KEPT:
            reply = self.web.get(f"{site.scheme}://{site}/robots.txt")
            text = reply.content.decode("utf-8-sig", "replace") if reply.status == 200 else ""
            self._rules[site] = time.time(), parse_rules(text)
        rules = self._rules[site][1]
        if not rules.can_fetch(url, AGENT):
            raise BadInput("robots.txt forbids it")
        delay = rules.crawl_delay(AGENT) or 0
        wait = self._visited.get(site, 0) + delay - time.time()
        if wait > _LONGEST_WAIT:
            raise Postponed(f"{site} asks for {delay:g} s between pages")
        time.sleep(max(wait, 0))
        self._visited[site] = time.time()
