"""Time every command, as a whole process, on the demo's sample and on the standard graph with all the news.

    python -m benchmarks.commands DATA FOLDER

FOLDER is made, and keeps both databases. `sync` is timed by `benchmarks.cypher`, and `serve` by `benchmarks.pages`.
"""

import argparse
import os
import shlex
from pathlib import Path

from benchmarks.linking import command
from newsgraph.cli.commands.demo import SAMPLE

# In order: each finds what those before it have stored. Q355 is Facebook, and Q95 Google.
LINES = """
load {graph}
link {news} --effort fast
link {news} --effort fast
link --text "Facebook bought Instagram." --no-store --effort fast
watch --once {inbox} --effort fast
query "MATCH (e:Entity) RETURN count(e)"
query "MATCH (a:Article)-[:MENTIONS]->(e) RETURN e.name, count(a) AS n ORDER BY n DESC LIMIT 10"
show Facebook
stats
search "data OR deal"
trends
paths Q355 Q95
facts
aspects
topics
authors
review unknown
review export {out}.csv
load {watched}
merge
merge own Q95
digest --entities {watched} --since 2000
merge own Q95 --undo
remove --entity Q95
remove --entity Q95 --undo
relink --all
export {out}-csv --format csv
export {out}-parquet --format parquet
export {out}-admin --format neo4j-admin
export {out}.graphml
export {out}.ttl
export {out}.jsonld
check
backup {out}-backup
evaluate {data}/linking/gold/news-fair.jsonl.gz --effort fast
train relations
train vectors {text}
similar Zuckerburg
remove --entity Q95 --purge
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "folder"):
        parser.add_argument(name, type=Path)
    data, folder = vars(parser.parse_args()).values()
    (inbox := folder / "inbox").mkdir(parents=True)
    (inbox / "a.txt").write_text("Google opened an office in Lagos.")
    os.utime(inbox / "a.txt", (0, 0))  # or it is taken to be still written
    (watched := folder / "watched.csv").write_text("id,name\nown,Google\n")
    os.environ["NEWSGRAPH_CACHE"] = str(folder / "cache")
    for name in ("demo, which compiles", "demo"):
        print(f"{name:<60}{command('demo', '--db', folder / name, pinned=False).seconds:8.1f}", flush=True)
    small = {"graph": f"{SAMPLE}/entities.csv {SAMPLE}/edges.csv", "news": SAMPLE / "articles.jsonl"}
    sizes = {
        "small": small | {"text": data / "news/allsides-tech-business.jsonl.gz"},
        "large": {"graph": data / "linking/kb", "news": data / "news", "text": ""},
    }
    print(f"{'':<60}   small   large     CPU      MB")
    for line in LINES.strip().splitlines():
        costs = []
        for size, files in sizes.items():
            filled = line.format(**files, data=data, inbox=inbox, watched=watched, out=folder / size)
            costs.append(command(*shlex.split(filled), "--db", folder / f"{size}-db", pinned=False))
        figures = "".join(f"{seconds:8.1f}" for seconds in (costs[0].seconds, costs[1].seconds, costs[1].cpu))
        print(f"{line[:58]:<60}{figures}{costs[1].megabytes:8}", flush=True)


if __name__ == "__main__":
    main()
