"""Which Neo4j to use."""

import os
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from newsgraph.core.errors import BadInput

SCHEMES = tuple(f"{scheme}{security}://" for scheme in ("neo4j", "bolt") for security in ("", "+s", "+ssc"))
_BOLT_PORT = 7687


@dataclass(frozen=True)
class Settings:
    uri: str = field(repr=False)  # someone may have put a password in it
    user: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None  # the user's default one

    @property
    def address(self) -> str:
        """The host and port, which are safe to show."""
        if "@" in self.uri:
            raise BadInput("give Neo4j's user and password in NEWSGRAPH_NEO4J_USER and _PASSWORD, not in its URI")
        try:
            parts = urlsplit(self.uri)
            if self.uri.startswith(SCHEMES) and parts.hostname and not parts.path.strip("/"):
                return f"{parts.hostname}:{parts.port or _BOLT_PORT}"
        except ValueError:
            pass
        raise BadInput("Neo4j's URI must look like neo4j://localhost:7687. Name a database in NEWSGRAPH_NEO4J_DATABASE")


def from_environment() -> Settings | None:
    """Never from a bare NEO4J_URI, which is meant for another program."""
    uri = os.environ.get("NEWSGRAPH_NEO4J_URI")
    return _with_account(uri) if uri else None


def for_source(uri: str, configured: Settings | None) -> Settings:
    """For reading the server at `uri`. The password of one server is never sent to another."""
    if configured is None:
        return _with_account(uri)
    source = replace(configured, uri=uri)
    if source.address != configured.address:
        raise BadInput(
            f"the password in NEWSGRAPH_NEO4J_PASSWORD is for {configured.address}. "
            f"To read {source.address}, unset NEWSGRAPH_NEO4J_URI and set that server's password"
        )
    return configured  # whose URI may ask for encryption


def _with_account(uri: str) -> Settings:
    user, password, database = (os.environ.get(f"NEWSGRAPH_NEO4J_{name}") for name in ("USER", "PASSWORD", "DATABASE"))
    return Settings(uri, user or Settings.user, password or "", database or None)
