"""Write the tags of articles' pictures."""

from collections.abc import Mapping

from newsgraph.graph.search import fulltext
from newsgraph.graph.store.database import Transaction


def write_tags(transaction: Transaction, tags: Mapping[int, Mapping[str, float]]) -> None:
    """With their scores, by article. They replace its earlier ones."""
    present = [key for (key,) in transaction.among("SELECT key FROM articles WHERE key {}", tags)]
    fulltext.before_delete(transaction, present)
    transaction.among("DELETE FROM picture_tags WHERE article {}", present)
    rows = [(key, *tag) for key in present for tag in tags[key].items()]
    transaction.insert_rows("picture_tags", "article, tag, score", rows)
    fulltext.after_write(transaction, present)
