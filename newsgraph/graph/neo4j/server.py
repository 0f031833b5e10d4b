"""A connection to Neo4j, whose failures come as errors that say what to do."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import Json
from newsgraph.graph.neo4j.settings import Settings

# Or the driver would print each failure before it is raised.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_PATIENCE = 5  # seconds, to connect and to retry a transaction


class Neo4jFailure(NewsgraphError):
    """The server cannot be reached, or will not do as asked. The store is unharmed."""


class Statement(NamedTuple):
    text: str
    parameters: Json


class Server:
    """Threads may share one."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.name = settings, f"Neo4j at {settings.address}"
        self.start_afresh()
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                settings.uri,
                auth=(settings.user, settings.password) if settings.password else None,
                connection_timeout=_PATIENCE,
                connection_acquisition_timeout=3 * _PATIENCE,
                max_transaction_retry_time=_PATIENCE,
                liveness_check_timeout=0,  # the server may have restarted since a connection's last use
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    def start_afresh(self) -> None:
        """Forget which transactions a session must see: a database that has been replaced would never have them."""
        self._seen = neo4j.GraphDatabase.bookmark_manager()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS, fetch_size: int = 10_000) -> Iterator[neo4j.Session]:
        """In a cluster too, it sees what earlier sessions wrote."""
        with (
            self._explained(),
            self._driver.session(
                database=self.settings.database,
                default_access_mode=access,
                fetch_size=fetch_size,
                bookmark_manager=self._seen,
            ) as session,
        ):
            yield session

    def stream(self, text: str, /, **parameters: Any) -> Iterator[Any]:
        with self.session() as session:
            yield from session.run(text, parameters)

    def run(self, text: str, /, **parameters: Any) -> list[Any]:
        return list(self.stream(text, **parameters))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise Neo4jFailure(
                f"{self.name} refused the password of {self.settings.user!r}. Check NEWSGRAPH_NEO4J_USER and _PASSWORD"
            ) from None
        except (ServiceUnavailable, SessionExpired, OSError):
            raise Neo4jFailure(f"{self.name} does not answer. Check that it runs, and NEWSGRAPH_NEO4J_URI") from None
        except Neo4jError as error:
            raise Neo4jFailure(f"{self.name} says: {error.message}") from None
        except DriverError as error:
            raise Neo4jFailure(f"{self.name} cannot be used: {error}") from None


def quoted(name: str) -> str:
    """A label or a property's name, where Cypher takes no parameter for it."""
    if not name or "\\" in name or "\0" in name:  # an escape such as \u0060 would end the quote
        raise BadInput(f"{name!r} cannot be used as the name of a label or a property")
    return f"`{name.replace('`', '``')}`"
