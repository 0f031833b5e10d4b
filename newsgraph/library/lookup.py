"""Fetch from Wikidata the entities that the stored articles and sheets name."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import OnProgress, quiet
from newsgraph.library.arguments import each_of
from newsgraph.library.review import relink
from newsgraph.library.session import Session, log
from newsgraph.queries.limits import at_least_one

if TYPE_CHECKING:
    from newsgraph.ingest.lookup.run import LookupReport


def lookup(
    session: Session,
    *,
    endpoint: str | None = None,
    contact: str | None = None,
    languages: Sequence[str] = ("en",),
    limit: int | None = None,
    refresh: bool = False,
    dry_run: bool = False,
    progress: OnProgress = quiet,
) -> "LookupReport":
    """Send the unlinked names, and those of your own entities, to Wikidata. Load what they may mean, and relink.

    `endpoint` is any SPARQL server with Wikidata's triples. `contact` goes in the User-Agent, as Wikimedia asks.
    `limit` is the most names to send, the commonest first. `refresh` asks again for what an earlier run has asked. A
    `dry_run` sends nothing, and its report has the names.
    """
    from newsgraph.ingest.load import finish_loading
    from newsgraph.ingest.lookup.endpoint import WIKIDATA_SERVICE, Endpoint
    from newsgraph.ingest.lookup.run import Lookup
    from newsgraph.ingest.lookup.service import Wikidata
    from newsgraph.ingest.lookup.wanted import wanted_names

    codes = list(each_of(languages))
    if not codes or not all(re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", code) for code in codes):
        raise BadInput(f"{option('languages')} takes codes such as en")
    at_least_one(limit=limit)
    server = Endpoint(endpoint or WIKIDATA_SERVICE, contact)
    run, wanted = Lookup(session.store, Wikidata(server, codes), refresh), wanted_names(session.store)
    report, unasked = run.report, run.unasked(wanted)
    report.names, report.known = unasked[:limit], len(wanted) - len(unasked)
    if dry_run:
        return report
    if report.names:
        log.warning(
            "Sending %s names from your articles and entities to %s.", f"{len(report.names):,}", server.site.host
        )
    with session.changing("articles", progress):
        with session.changing("entities"):
            run.fetch(report.names, progress)
            finish_loading(session.store, typed=False)
        report.changed = relink(session, progress=progress).changed
    return report
