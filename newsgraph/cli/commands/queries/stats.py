"""The command that counts what the graph holds."""

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption
from newsgraph.cli.output import print_rows


def stats(db: Db = DEFAULT_DB, format: FormatOption = Format.table) -> None:
    """Count the entities, edges, articles and mentions."""
    with newsgraph.open(db, create=False) as graph:
        counts = graph.stats()
    if format is not Format.table:
        print_rows([counts], format, as_json=counts)
        return
    for name, count in counts.items():
        if isinstance(count, int):
            print(f"{name.replace('_', ' '):<16}{count:>12,}")
    if origins := counts["origins"]:
        print()
        kinds = ("entities", "aliases", "edges", "articles")
        rows = [{"origin": name} | {kind: f"{own.get(kind, 0):,}" for kind in kinds} for name, own in origins.items()]
        print_rows(rows, format)
    if set_aside := counts["set_aside"]:
        print()
        rows = [
            {
                "aliases set aside": reason,
                "count": f"{aside['count']:,}",
                "such as": ", ".join(f"{each['alias'][:40]!r} ({each['id']})" for each in aside["examples"]),
            }
            for reason, aside in set_aside.items()
        ]
        print_rows(rows, format)
