"""The store's formats, and the way from each released one to the next."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.store import fingerprints
from newsgraph.graph.store.backups import BACKUPS, back_up
from newsgraph.graph.store.false_authors import drop_false_authors
from newsgraph.graph.store.property_names import note_stored_names
from newsgraph.graph.store.schema import blank_store

log = logging.getLogger("newsgraph")


def _to_format_2(db: sqlite3.Connection) -> None:
    """The usual terms as names; tables and columns for what is new. No table is copied, and revisions stay."""
    _drop(db, "view", "beat tally fresh_cards")
    _drop(db, "trigger", "card_follows_merge index_follows_member beats_before_merge beats_after_merge")
    _drop(db, "trigger", "tallies_drop_empty tallies_before_merge tallies_after_merge")
    _drop(db, "index", "articles_by_url canonical_by_lead cards_of_copies verdicts_by_head verdicts_by_tail")
    _drop(db, "index", "witnesses_by_story witnesses_by_status witnesses_of_amounts witnesses_of_dates")

    _rename_table(db, "cards", "search_docs")
    _rename_table(db, "events", "source_events")
    _rename_table(db, "gists", "article_analysis")
    _rename_table(db, "set_aside", "blocked_aliases")
    _rename_table(db, "tallies", "rollups")
    _rename_table(db, "verdicts", "edge_decisions")
    _rename_table(db, "witnesses", "first_reports")

    _rename_columns(db, "profiles aliases source_events merges mentions", member="source_key")
    _rename_columns(db, "edges edge_decisions", own_head="source_head", own_tail="source_tail")
    _rename_columns(db, "profiles articles", digest="content_hash")
    _rename_columns(db, "articles", models="model_version", facts="entity_revision")
    _rename_columns(db, "articles", decided="overrides_hash", checked="checked_revision")
    _rename_columns(db, "mentions", tone="entity_sentiment")
    _rename_columns(db, "statements", quote="excerpt")
    _rename_columns(db, "decisions", verdict="body")
    _rename_columns(db, "interests", standing="influence")
    _rename_columns(db, "search_docs", place="sort_key", labels="article_tags", members="entity_tags")

    db.execute("UPDATE meta SET name = 'entity_revision' WHERE name = 'facts_revision'")
    db.execute("UPDATE meta SET name = 'aliases_filtered' WHERE name = 'tidied'")
    db.execute("UPDATE bookmarks SET file = replace(file, ' --', ' ') WHERE file GLOB 'relink --* *'")
    db.execute("DELETE FROM watched WHERE address GLOB 'list *'")  # only a feed's ETag, but under its password or key

    _add_columns(db, "article_analysis", "tone")
    _add_columns(db, "article_topics", "rank")
    _add_columns(db, "articles", "effort")
    _add_columns(db, "extracted", "withheld")
    _add_columns(db, "mentions", "tone entity_tone")
    _add_columns(db, "profiles", "exported")
    _add_columns(db, "rollups", "toned tone_sum", "NOT NULL DEFAULT 0")
    _add_tables(db, "maybes stage_results quotes reports report_parties")
    _add_tables(db, "consulted events event_parties event_evidence event_decisions party_counts report_days")
    _add_tables(db, "versions fingerprints loaded_files purged_hashes digest_starts digest_items property_names")
    _add_tables(db, "article_names unknown_names name_forms name_links lookups reads picture_tags")
    _mark_stages_without_model(db)
    note_stored_names(db)
    _add_fingerprints(db)
    drop_false_authors(db)


def _add_fingerprints(db: sqlite3.Connection) -> None:
    for prefix in ("", "removed_"):
        query = f"""SELECT it.key, id, name, url, title, text FROM {prefix}articles AS it
            CROSS JOIN origins ON origins.key = origin
            LEFT JOIN {prefix}texts ON length(id) >= {fingerprints.ID_DIGITS} AND article = it.key"""
        for key, id, origin, url, title, text in db.execute(query):
            marks = [fingerprints.of_page(url)]
            if fingerprints.may_be_made(id):
                marks += [fingerprints.of_text(title, text or ""), fingerprints.of_file_name(origin, id)]
            fingerprints.add(db, key, marks)


def _mark_stages_without_model(db: sqlite3.Connection) -> None:
    """Format 1 could not tell those from stages that found nothing. Only relations had models beyond English."""
    from newsgraph.text.language import ENGLISH, code_of

    db.create_function("is_english", 1, lambda language: code_of(language or ENGLISH) == ENGLISH)
    for prefix, tombstone in (("", ""), ("removed_", "a.tombstone,")):
        db.execute(
            f"""INSERT INTO {prefix}stage_results SELECT {tombstone} a.key, value, 'null' FROM {prefix}articles AS a
            CROSS JOIN json_each('["relations", "sentiment", "topics", "phrases", "summary"]')
            WHERE NOT is_english(language) AND instr(stages, value) AND a.key IN (SELECT article FROM {prefix}texts)
            AND NOT (value = 'relations' AND a.key IN (SELECT article FROM {prefix}statements))"""
        )


# The first leads from format 1 to 2. They share one transaction, so none may call `executescript`, which commits.
# A step changes the tables, and drops the views, triggers and indexes that are no more. `_run` makes the present ones.
STEPS: list[Callable[[sqlite3.Connection], object]] = [_to_format_2]
FORMAT = 1 + len(STEPS)


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """Refuses one that is too new."""
    (format,) = db.execute("PRAGMA user_version").fetchone()
    if format > FORMAT:
        raise NewsgraphError(f"{path} has format {format} and this newsgraph reads up to {FORMAT}. Upgrade it")
    return int(format)


def is_old(db: sqlite3.Connection, path: Path) -> bool:
    return format_of(db, path) < FORMAT


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """Within a write transaction, so that the backup is of the very store that migrates."""
    if (format := format_of(db, path)) == FORMAT:
        return  # another process was first
    backup = path.parent / BACKUPS / f"format-{format}-{time.time_ns()}"
    log.info("Bringing %s from format %s to %s. The old one is kept in %s.", path, format, FORMAT, backup)
    backup.parent.mkdir(exist_ok=True)
    back_up(path, backup)
    try:
        _run(db, STEPS[format - 1 :])
    except sqlite3.Error as error:
        shutil.rmtree(backup)  # or each try would leave another
        raise NewsgraphError(f"{path} cannot be brought to format {FORMAT}, and stays as it was: {error}") from None
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _run(db: sqlite3.Connection, steps: list[Callable[[sqlite3.Connection], object]]) -> None:
    """Views and triggers hold no data and would hinder ALTER TABLE, so all are made anew. An index only if missing."""
    with blank_store() as blank:
        due = list(blank.execute("SELECT type, name, sql FROM sqlite_schema WHERE type != 'table' AND sql NOT NULL"))
    for type, name, _ in due:
        if type != "index":
            _drop(db, type, name)
    for step in steps:
        step(db)
    for _, name, sql in due:
        if not _exists(db, name):
            db.execute(sql)


def _exists(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", [name]).fetchall())


def _drop(db: sqlite3.Connection, type: str, names: str) -> None:
    for name in names.split():
        db.execute(f"DROP {type} IF EXISTS {name}")


def _prefixes(db: sqlite3.Connection, table: str) -> list[str]:
    """A table of removed rows changes with the table that they came from."""
    return ["", "removed_"] if _exists(db, f"removed_{table}") else [""]


def _add_tables(db: sqlite3.Connection, tables: str) -> None:
    """As the schema has them."""
    with blank_store() as blank:
        for table in tables.split():
            for (sql,) in blank.execute("SELECT sql FROM sqlite_schema WHERE name IN (?1, 'removed_' || ?1)", [table]):
                db.execute(sql)


def _add_columns(db: sqlite3.Connection, table: str, columns: str, constraint: str = "") -> None:
    """With the types that the schema gives them, where they must be the last."""
    with blank_store() as blank:
        for prefix, column in product(_prefixes(db, table), columns.split()):
            ((type,),) = blank.execute("SELECT type FROM pragma_table_info(?) WHERE name = ?", [prefix + table, column])
            db.execute(f"ALTER TABLE {prefix}{table} ADD {column} {type} {constraint}")


def _rename_table(db: sqlite3.Connection, old: str, new: str) -> None:
    for prefix in _prefixes(db, old):
        db.execute(f"ALTER TABLE {prefix}{old} RENAME TO {prefix}{new}")


def _rename_columns(db: sqlite3.Connection, tables: str, **new_names: str) -> None:
    for table in tables.split():
        for prefix, (old, new) in product(_prefixes(db, table), new_names.items()):
            db.execute(f"ALTER TABLE {prefix}{table} RENAME COLUMN {old} TO {new}")
