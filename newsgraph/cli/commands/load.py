"""The command that loads entities, aliases and edges."""

import re
from typing import Annotated

from typer import Argument, BadParameter, Context, Exit, Option

from newsgraph.cli import options
from newsgraph.cli.opening import check_paths, opened, working_on
from newsgraph.cli.options import DEFAULT_DB, PATHS, Db, column_pairs, words
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.reports import finish, load_summary

_NEO4J = re.compile(r"(neo4j|bolt)(\+ssc|\+s)?://")


def load(
    context: Context,
    paths: Annotated[list[str], Argument(metavar="PATH...", help=PATHS)],
    db: Db = DEFAULT_DB,
    origin: options.Origin = None,
    id_prefix: options.IdPrefix = "",
    update: options.Update = False,
    encoding: options.Encoding = "utf-8",
    column: options.Columns = None,
    date_order: options.DateOrder = None,
    languages: Annotated[
        list[str] | None, Option(metavar="CODES", help="The languages of the names, joined by commas. Default: en.")
    ] = None,
    keep: Annotated[
        list[str] | None, Option(metavar="KINDS", help="Of Wikidata, only people, organizations, places, Q11424, ...")
    ] = None,
    match: Annotated[bool, Option("--match", help="Also merge by ticker, or by web domain and name.")] = False,
    replace: Annotated[bool, Option("--replace", help="Delete what --origin had and these files lack.")] = False,
    force: Annotated[bool, Option("--force", help="Let --replace delete more than a tenth.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    label: Annotated[list[str] | None, Option(metavar="NAME", help="Of Neo4j, a label of your entities.")] = None,
    id_property: Annotated[str | None, Option(metavar="NAME", help="Of Neo4j, their id. Default: id.")] = None,
    name_property: Annotated[str | None, Option(metavar="NAME", help="Of Neo4j, their name. Default: name.")] = None,
    alias_property: Annotated[
        list[str] | None, Option(metavar="NAME", help="Of Neo4j, their other names. Default: aliases.")
    ] = None,
) -> None:
    """Load entities, aliases and edges.

    Reads Wikidata, CrunchBase, RDF, Wikipedia dumps and tables (CSV, TSV, JSON, Parquet, Excel). A table's columns say
    what it holds. Entities need only a name, under a header such as Name or Company. Aliases have id and alias, and
    edges source, type and target. A reading log has reader, article and time. An address such as neo4j://localhost:7687
    reads the nodes of your own Neo4j graph.
    """
    if any(map(_NEO4J.match, paths)):
        if len(paths) > 1:
            raise BadParameter("load a Neo4j address by itself, without other paths")
        _refuse(context, "files, not to Neo4j", "dry_run", "replace", "match", "force", "column", "keep")
        with working_on(db, create=True) as (graph, progress):
            report = graph.load_neo4j(
                paths[0],
                label or (),
                id_property=id_property or "id",
                name_property=name_property or "name",
                alias_properties=alias_property or ("aliases",),
                origin=origin,
                id_prefix=id_prefix,
                update=update,
                progress=progress,
            )
        finish(load_summary(report), report)
        return
    _refuse(context, "Neo4j, not to files", "label", "id_property", "name_property", "alias_property")
    check_paths(paths, encoding)
    columns = column_pairs(column)
    with opened(db, store=not dry_run) as graph, progress_shown() as progress:
        report = graph.load(
            paths,
            origin=origin,
            id_prefix=id_prefix,
            update=update,
            encoding=encoding,
            columns=columns,
            date_order=date_order,
            languages=[code.lower() for code in words(languages or ["en"])],
            keep=words(keep),
            match=match,
            replace=replace,
            force=force,
            dry_run=dry_run,
            progress=progress,
        )
    finish(load_summary(report, dry_run), report)
    if report.withheld:
        raise Exit(1)


def _refuse(context: Context, where: str, *keywords: str) -> None:
    for keyword in filter(context.params.get, keywords):
        raise BadParameter(f"--{keyword.replace('_', '-')} applies to {where}")
