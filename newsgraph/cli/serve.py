"""The command that runs the HTTP interface."""

from typing import Annotated

from typer import Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db
from newsgraph.cli.output import note


def serve(
    db: Db = DEFAULT_DB,
    host: Annotated[str, Option(help="The address to listen on. The API asks for no password.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="Another name to answer to.")] = None,
) -> None:
    """Serve entities and linking over HTTP."""
    with newsgraph.open(db, create=False) as graph:
        import uvicorn

        from newsgraph.api.app import create_app

        note(f"Try http://{host}:{port}/api/entities?q=NAME")
        app = create_app(graph, [host, *(allow_host or ())])
        uvicorn.run(app, host=host, port=port, access_log=False)
