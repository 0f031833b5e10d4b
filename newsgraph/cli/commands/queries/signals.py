"""The commands on entities' coverage over time: `series`, `compare` and `correlate`."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from newsgraph.cli import options
from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, Since, Subsidiaries, Until, column_pairs
from newsgraph.cli.output import Row, note, print_flat, print_rows, printable, sparkline
from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput
from newsgraph.display.briefing import MAX_PLOTS, best_lag, by_signal, percent, period, verdict
from newsgraph.display.rendering import templates
from newsgraph.display.tables import CORRELATION_COLUMNS, FORECAST_COLUMNS, SERIES_COLUMNS
from newsgraph.display.wording import counted

Entities = Annotated[list[str], Argument(metavar="ID_OR_NAME...")]
_UNITS = "day|week|month"
_CHARTED = 30  # periods


def series(
    entities: Entities,
    unit: Annotated[str, Option(metavar=_UNITS)] = "day",
    since: Since = None,
    until: Until = None,
    time_zone: options.TimeZone = None,
    day_ends: options.DayEnds = None,
    subsidiaries: Subsidiaries = False,
    forecast: Annotated[bool, Option("--forecast", help="Add the articles to expect, with 80% intervals.")] = False,
    days: Annotated[int, Option(metavar="N", help="The coming days of a forecast.")] = 7,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new .csv, .json or .parquet file to write.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Count entities' articles, stories, share of voice and tone over time."""
    _check_new(out, "--out", ".csv", ".json", ".parquet")
    with working_on(db) as (graph, _):
        rows = graph.series(
            entities,
            unit=unit,
            since=since,
            until=until,
            time_zone=time_zone,
            day_ends=day_ends,
            subsidiaries=subsidiaries,
            forecast=forecast,
            days=days,
        )
    columns = FORECAST_COLUMNS if forecast else SERIES_COLUMNS
    if out:
        _write(rows, columns, out)
        note(f"Wrote {counted(len(rows), 'row')} to {out}.")
    else:
        marked = ({**row, "outside": "*" if row.get("outside") else ""} for row in rows)
        print_rows(marked if format is Format.table else rows, format, columns)


def compare(
    entities: Entities,
    since: Since = None,
    until: Until = None,
    unit: Annotated[str | None, Option(metavar=_UNITS, help="Default: one that fits the period.")] = None,
    subsidiaries: Subsidiaries = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Set entities side by side: share of voice, tone, and the phrases typical of each."""
    with working_on(db) as (graph, _):
        found = graph.compare(entities, unit=unit, since=since, until=until, subsidiaries=subsidiaries)
    if format is not Format.table:
        print_flat([{"provisional": False, **each} for each in found["entities"]], format, as_json=found)
        return
    note(f"{period(found['since'], found['until']).capitalize()}.")
    rows = []
    for each in found["entities"]:
        counts = [row["articles"] or 0 for row in found["series"] if row["entity"] == each["id"]]
        row = {name: each.get(name) for name in ("id", "name", "articles", "tone")}
        row |= {"share": percent(each["share"]), "before": percent(each["earlier_share"])}
        rows.append(row | {f"latest {found['unit']}s": sparkline(counts[-_CHARTED:]), "phrases": each["phrases"]})
    print_flat(rows, format)


def correlate(
    table: Annotated[Path, Argument(metavar="TABLE", help="The columns entity, date and any numbers.")],
    lags: Annotated[int, Option(metavar="N", help="Rows by which the news may come earlier or later.")] = 7,
    unit: Annotated[str | None, Option(metavar=_UNITS, help="Default: as the table's dates are apart.")] = None,
    time_zone: options.TimeZone = None,
    day_ends: options.DayEnds = None,
    subsidiaries: Subsidiaries = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="A new .svg file to draw every lag in.")] = None,
    encoding: options.Encoding = "utf-8",
    column: options.Columns = None,
    date_order: options.DateOrder = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Set the news beside your own series, and test whether it helps to forecast them."""
    _check_new(plot, "--plot", ".svg")
    with working_on(db) as (graph, _):
        found: list[Row] = [
            *graph.correlate(
                table,
                lags=lags,
                unit=unit,
                time_zone=time_zone,
                day_ends=day_ends,
                subsidiaries=subsidiaries,
                encoding=encoding,
                columns=column_pairs(column),
                date_order=date_order,
            )
        ]
    print_rows(map(best_lag, by_signal(found)) if format is Format.table else found, format, CORRELATION_COLUMNS)
    note(
        verdict(found) + " The table has each signal's best lag, and JSON and CSV have all." * (format is Format.table)
    )
    if plot:
        drawn = (
            templates("newsgraph.display").get_template("correlations.svg").render(correlations=found, most=MAX_PLOTS)
        )
        plot.write_text(printable(drawn, lines=True), encoding="utf-8")


def _check_new(path: Path | None, flag: str, *suffixes: str) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise BadParameter(f"{flag} must end in {' or '.join(suffixes)}")
    if path and path.exists():
        raise BadInput(f"{path} exists. Choose another name")
    if path and not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}")


def _write(rows: Sequence[Row], columns: Sequence[str], out: Path) -> None:
    with atomic_write(out) as draft:
        if (suffix := out.suffix.lower()[1:]) == "parquet":
            from newsgraph.display.parquet import series_file

            draft.write_bytes(series_file(rows, columns))
        else:
            with draft.open("w", encoding="utf-8", newline="") as file, redirect_stdout(file):
                print_rows(rows, Format(suffix), columns)
