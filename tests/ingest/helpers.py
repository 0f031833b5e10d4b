"""What the readers' tests share."""

import io
import tarfile
import zipfile

from newsgraph.graph.store.database import from_column


def edges(graph):
    """(head, type, tail, status, properties), sorted."""
    query = """SELECT head.id, relations.type, tail.id, status, properties FROM relations
        JOIN ids AS head ON head.key = head JOIN ids AS tail ON tail.key = tail ORDER BY 1, 2, 3, 4, 5"""
    return [(*row[:4], from_column(row[4])) for row in graph.store.db.execute(query)]


def names(graph):
    return dict(graph.store.db.execute("SELECT id, name FROM entities"))


def stored(graph, columns="text"):
    query = f"SELECT {columns} FROM articles JOIN texts ON article = key ORDER BY key"
    return [row if len(row) > 1 else row[0] for row in graph.store.db.execute(query)]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            entry, data = tarfile.TarInfo(name), content if isinstance(content, bytes) else content.encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


BODY = (
    "Zyntrel opened a café in Oslo on Sunday, its third this year, and said that it would hire forty people there. "
    "The company has grown quickly since it began to sell widgets abroad, and its founder expects that to go on. "
    "Analysts were more careful, and pointed to the cost of the new sites and to the debt that paid for them."
)


def page(charset="utf-8"):
    return f"""<!DOCTYPE html><html><head><meta charset="{charset}"><title>Zyntrel grows</title>
    <meta name="author" content="Ada Quill"><meta property="article:published_time" content="2024-03-31"></head>
    <body><nav><a href="/s">Subscribe</a></nav><article><h1>Zyntrel grows</h1><p>{BODY}</p></article></body></html>"""
