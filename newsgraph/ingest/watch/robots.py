"""What a site's robots.txt permits, by RFC 9309. The standard library's parser knows no wildcards."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from newsgraph.core.errors import BadInput
from newsgraph.ingest.watch.web import AGENT, Postponed, Site, Web

_KEPT = 86_400  # seconds
_LONGEST_WAIT = 10  # seconds of a Crawl-delay that are slept through; a longer one is waited out between rounds


@dataclass
class Rules:
    paths: list[tuple[str, bool]] = field(default_factory=list)  # each with whether it is allowed
    delay: float = 0

    def allow(self, url: str) -> bool:
        """The longest rule that fits decides, and of two as long the one that allows."""
        parts = urlsplit(url)
        target = unquote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
        fitting = [(len(path), allowed) for path, allowed in self.paths if fnmatchcase(target, _glob(path))]
        return max(fitting, default=(0, True))[1]


def _glob(path: str) -> str:
    literal = unquote(path).replace("[", "[[]").replace("?", "[?]")
    return literal[:-1] if path.endswith("$") else f"{literal}*"


def parse_rules(text: str) -> Rules:
    by_agent: dict[str, Rules] = {}
    group: list[Rules] = []
    in_rules = False
    for line in text.splitlines():
        name, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if name.lower() == "user-agent":
            group = [*([] if in_rules else group), by_agent.setdefault(value.lower().partition("/")[0], Rules())]
            in_rules = False
        elif name.lower() in ("allow", "disallow", "crawl-delay"):
            in_rules = True
            for rules in group if value else ():
                if name.lower() != "crawl-delay":
                    rules.paths.append((value, name.lower() == "allow"))
                    continue
                with suppress(ValueError):
                    rules.delay = float(value)
    return by_agent.get(AGENT) or by_agent.get("*") or Rules()


class Robots:
    def __init__(self, web: Web) -> None:
        self.web = web
        self._rules: dict[Site, tuple[float, Rules]] = {}
        self._visited: dict[Site, float] = {}

    def permit(self, url: str) -> None:
        """Returns once the address may be fetched."""
        site = Site.of(url)
        if site not in self._rules or time.time() - self._rules[site][0] > _KEPT:
            reply = self.web.get(f"{site.scheme}://{site}/robots.txt")
            text = reply.content.decode("utf-8-sig", "replace") if reply.status == 200 else ""
            self._rules[site] = time.time(), parse_rules(text)
        rules = self._rules[site][1]
        if not rules.allow(url):
            raise BadInput("robots.txt forbids it")
        wait = self._visited.get(site, 0) + rules.delay - time.time()
        if wait > _LONGEST_WAIT:
            raise Postponed(f"{site} asks for {rules.delay:g} s between pages")
        time.sleep(wait if wait > 0 else 0)
        self._visited[site] = time.time()
