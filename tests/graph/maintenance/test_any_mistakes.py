"""Whatever files come under the same names, ids and URLs, nothing is lost unsaid, doubled, renamed or revived."""

import json
import random
from collections import Counter

import pytest

WORDS = [f"{a}{b}{c}" for a in ("zor", "qui", "bel", "tan", "mur") for b in "aeiou" for c in ("x", "th", "nd", "lk")]
FOLDERS = ("us", "uk")


class History:
    """Each thing has a `tag` that stays through its edits, by which the test knows it. No comparison sees that."""

    def __init__(self, graph, file, seed):
        self.graph, self.file, self.chance = graph, file, random.Random(seed)
        self.rows = {f"{folder}/{name}": [] for folder in FOLDERS for name in ("firms", "people", "deals", "news")}
        self.ids, self.gone, self.count = {}, set(), 0

    def words(self, count):
        return " ".join(self.chance.choices(WORDS, k=count))

    def new_row(self, path):
        chance, kind, number = self.chance, path.split("/")[1], str(len(self.rows[path]))
        self.count += 1
        tag = f"tag{self.count}"
        if kind == "firms":
            return {"id": number, "name": f"Firm{self.count}", "tag": tag, "note": self.words(2)}
        if kind == "people":
            return {
                "name": chance.choice(["John Smith", "Ann Lee"]),
                "tag": tag,
                "city": tag * 2,
                "note": self.words(2),
            }
        if kind == "deals":
            ends = {"source": "x", "type": "INVESTED_IN", "target": chance.choice("yz")}
            return ends | {"tag": tag, "round": tag * 2, "note": self.words(2)}
        known_by = chance.choice([{"id": number}, {"url": f"https://a.example/{chance.randrange(2)}"}, {}])
        return known_by | {"tag": tag, "text": f"{self.words(30)}. {self.words(30)}."}

    def stored(self):
        """The id and the content of each thing, by its tag."""
        rows = self.graph.store.db.execute(
            """SELECT id, properties, NULL FROM profiles JOIN ids ON key = entity WHERE properties NOT NULL
            UNION ALL SELECT key, properties, NULL FROM edges
            UNION ALL SELECT id, properties, text FROM articles JOIN texts ON article = key"""
        )
        found = [(cells["tag"], (id, text or cells["note"])) for id, it, text in rows if (cells := json.loads(it))]
        assert max(Counter(tag for tag, _ in found).values(), default=1) == 1
        return dict(found)

    def read(self, path):
        before, given = (
            self.stored(),
            self.file(f"{path}.jsonl", self.chance.sample(rows := self.rows[path], len(rows))),
        )
        report = self.run(given)
        after = self.stored()
        replaced = [tag for tag in before if before[tag] != after[tag]]
        assert len(replaced) == (report.corrected if "news" in path else report.replaced)
        kept = json.dumps(self.graph.versions(limit=1000))
        assert all(before[tag][1] in kept for tag in replaced)
        absent = [row for row in rows if after.get(row["tag"], (0, 0))[1] != row.get("text", row.get("note"))]
        assert len(absent) == report.rejected + report.removed
        assert report.removed <= sum(row["tag"] in self.gone for row in rows)
        revision = self.graph.store.revision
        again = self.run(given)
        assert (self.graph.store.revision, again.rejected) == (revision, report.rejected)

    def run(self, given):
        return self.graph.link(given, only=["links"], effort="fast") if "news" in given.name else self.graph.load(given)

    def step(self):
        chance = self.chance
        rows = self.rows[path := chance.choice(list(self.rows))]
        action = chance.choice(["add", "add", "edit", "edit", "remove"]) if rows else "add"
        if action == "add":
            rows.append(self.new_row(path))
        elif action == "edit" and "text" in (row := chance.choice(rows)):
            row["text"] = f"{row['text']} {self.words(1)}" if len(row) > 2 else row["text"].replace(" ", "  ", 1)
        elif action == "edit":
            row["note"] = self.words(2)
        elif "deals" not in path and (row := chance.choice(rows))["tag"] in (stored := self.stored()):
            self.gone.add(row["tag"])
            self.graph.remove(**{"article" if "news" in path else "entity": stored[row["tag"]][0]})
        self.read(path)
        for tag, (id, _) in self.stored().items():
            assert tag not in self.gone and self.ids.setdefault(tag, id) == id


@pytest.mark.parametrize("seed", range(2))
def test_any_history_of_everyday_mistakes(graph, file, seed):
    graph.load(file("ends.csv", "id,name\nx,Ex\ny,Wye\nz,Zed\n"))
    history = History(graph, file, seed)
    for _ in range(60):
        history.step()
    assert [each for each in graph.check(dry_run=True) if each.faults] == []
