"""The peer of `benchmarks.pages`: the entity page from one Cypher query, behind the same web server."""

import os

import msgspec
import neo4j
from fastapi import FastAPI, Response

# It has no excerpts and folds no copies, its chart has months, and its similar entities come from rare ties alone.
CYPHER = """MATCH (e:Entity {id: $id})
CALL (e) { MATCH (e)-[r]-(other:Entity) WITH r, other LIMIT 1000
    WITH type(r) AS type, startNode(r) = e AS out, collect([other.id, other.name, other.type, properties(r)]) AS ends
    RETURN collect([type, out, size(ends), ends[..25]]) AS relations }
CALL (e) { MATCH (e)<-[m:MENTIONS]-(a) WITH left(toString(a.published), 7) AS month, m.sentiment AS tone, count(*) AS n
    RETURN collect([month, tone, n]) AS timeline }
CALL (e) { MATCH (e)<-[m:MENTIONS]-(a) WITH a, m ORDER BY a.published DESC LIMIT 50
    RETURN collect(a) AS latest, collect([properties(a), properties(m)])[..15] AS articles }
CALL (latest) { UNWIND latest AS a MATCH (a)-[:MENTIONS|ABOUT]->(other)
    WITH other, count(*) AS n ORDER BY n DESC LIMIT 20 RETURN collect([other.id, other.name, n]) AS company }
CALL (e) { MATCH (e)<-[:MENTIONS {relevant: true}]-()<-[:WROTE]-(author)
    WITH author, count(*) AS n ORDER BY n DESC LIMIT 10 RETURN collect([author.name, n]) AS authors }
CALL (e) { MATCH (e)-->(tie:Entity) WITH DISTINCT tie LIMIT 10 WITH tie WHERE COUNT { (tie)<--() } <= 20
    MATCH (tie)<--(other:Entity {type: e.type}) WHERE other <> e WITH other, count(DISTINCT tie) AS n
    ORDER BY n DESC LIMIT 10 RETURN collect([other.id, other.name, n]) AS similar }
RETURN properties(e), relations, timeline, articles, company, authors, similar"""


def encoded(record: neo4j.Record) -> bytes:
    return msgspec.json.encode(record.values(), enc_hook=str)


def application() -> FastAPI:
    app, login = FastAPI(), ("neo4j", os.environ["NEWSGRAPH_NEO4J_PASSWORD"])
    driver = neo4j.AsyncGraphDatabase.driver(os.environ["NEWSGRAPH_NEO4J_URI"], auth=login)

    @app.get("/api/entities/{id:path}")
    async def entity(id: str) -> Response:
        async with driver.session(database="neo4j") as session:
            record = await (await session.run(CYPHER, id=id)).single(strict=True)
        return Response(encoded(record), media_type="application/json")

    app.get("/healthz")(lambda: "ok")
    return app
