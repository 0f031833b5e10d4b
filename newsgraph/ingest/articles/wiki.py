"""Read the pages of a MediaWiki export, such as Wikinews, as articles."""

import re
from urllib.parse import quote

from newsgraph.core.records import Article, Json
from newsgraph.io.value_parser import date_or_none

_APPENDIX = re.compile(
    r"^==+\s*(sources?|references|related (news|stories)|external links|see also|sister links)\s*==", re.I | re.M
)
_NOT_PROSE = ("file:", "image:", "category:")


def wiki_articles(page: Json) -> list[Article]:
    from mwparserfromhell import nodes, parse

    if page["redirect"]:
        return []
    # Bold and italics that are left open would derail the parser, so they are cut out afterwards.
    code = parse(_APPENDIX.split(page["text"], maxsplit=1)[0], skip_style_tags=True)
    published = None  # the last edit is not the day of publication
    kept = []
    for node in code.nodes:
        if isinstance(node, nodes.Template) and (given := [p for p in node.params if p.name.strip().isdigit()]):
            if node.name.matches(["date", "Date"]):
                published = date_or_none(str(given[0].value)) or published
            elif node.name.matches(["w", "W"]):  # Wikinews links names to Wikipedia this way
                kept.append(given[-1].value.strip_code())
        elif isinstance(node, nodes.Wikilink) and node.title.lower().startswith(_NOT_PROSE):
            continue
        elif not (isinstance(node, nodes.Tag) and node.tag.lower() in ("ref", "table", "gallery")):
            kept.append(str(node.__strip__(normalize=True) or ""))
    text = re.sub(r"\n{3,}", "\n\n", re.sub("''+", "", "".join(kept))).strip()
    url = f"{page['base']}/{quote(page['title'].replace(' ', '_'))}" if page["base"] else None
    return [Article(text, title=page["title"], url=url, published=published)] if text else []
