"""A private Neo4j server for one run of the tests or the benchmarks."""

import secrets
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

from newsgraph.graph.neo4j.server import Neo4jFailure, Server
from newsgraph.graph.neo4j.settings import Settings

_SCRIPT = Path(__file__).with_name("server.sh")


class LocalNeo4j:
    def __init__(self, home: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.home = home
        self.settings = Settings(f"bolt://127.0.0.1:{self.port}", password=secrets.token_hex(8))
        self.environment = {
            "NEWSGRAPH_NEO4J_URI": self.settings.uri,
            "NEWSGRAPH_NEO4J_PASSWORD": self.settings.password,
        }
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Unless it runs already."""
        if self._process:
            return
        self._process = subprocess.Popen([_SCRIPT, "run", self.home, str(self.port), self.settings.password])
        deadline = time.monotonic() + 300
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.run("MATCH (n) RETURN count(n)")
                return
            except Neo4jFailure:
                time.sleep(0.5)
        self.kill()
        raise RuntimeError(f"Neo4j did not start. See {self.home}/logs")

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None

    def admin(self, *arguments: str, folder: Path) -> None:
        subprocess.run([_SCRIPT, "admin", self.home, *arguments], cwd=folder, check=True)

    def run(self, cypher: str, **parameters: object) -> list[tuple[object, ...]]:
        with closing(Server(self.settings)) as server:
            return [tuple(record) for record in server.run(cypher, **parameters)]

    def wipe(self, *, keep_schema: bool = False) -> None:
        """A change of schema makes Neo4j plan every query again, so newsgraph's constraints and indexes may stay."""
        theirs = "NOT toLower(name) STARTS WITH 'newsgraph'" if keep_schema else "true"
        self.run("MATCH ()-[r]->() CALL { WITH r DELETE r } IN TRANSACTIONS")
        self.run("MATCH (n) CALL { WITH n DELETE n } IN TRANSACTIONS")
        for (name,) in self.run(f"SHOW CONSTRAINTS YIELD name WHERE {theirs}"):
            self.run(f"DROP CONSTRAINT {name}")
        for (name,) in self.run(f"SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' AND {theirs} RETURN name"):
            self.run(f"DROP INDEX {name}")
