"""What every route needs: the graph's executors, a bounded body, and a JSON reply."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl, quote

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.security import HTTPBearer
from starlette.convertors import PathConvertor, register_url_convertor
from typing_extensions import TypedDict

from newsgraph.api.executors import Executors, Queue
from newsgraph.api.uploads import Uploads
from newsgraph.core.errors import BadInput
from newsgraph.core.iterables import one_each
from newsgraph.core.record_types import Doc
from newsgraph.core.records import COST, DEFAULT_EFFORT, MAX_ARTICLE_BYTES, Effort, Json

MAX_BODY = 1_000_000
_MAX_TEXTS = 3 * MAX_ARTICLE_BYTES  # a body with articles. JSON may spell a letter of two bytes with six
JSON = "application/json"
_DOTS = re.compile(r"~*\.\.?")
_BEARER = HTTPBearer(scheme_name="token", auto_error=False)  # only for OpenAPI: `_writer` checks the token

Work = TypeVar("Work", bound=Callable[..., object])


async def _executors(request: Request) -> Executors:
    executors: Executors = request.app.state.executors
    return executors


async def _body(request: Request) -> bytes:
    return await body_of(request)


async def _writer(request: Request) -> None:
    if not request.app.state.access.admits(request):
        how = "sign in again" if "sec-fetch-site" in request.headers else "send the header Authorization: Bearer TOKEN"
        cause = f"this needs the server's token: {how}"
        raise HTTPException(401, cause, {"www-authenticate": "Bearer"})


NEEDS_TOKEN = [Depends(_BEARER), Depends(_writer)]
AppExecutors = Annotated[Executors, Depends(_executors)]
RawBody = Annotated[bytes, Depends(_body)]
Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[str, Query(pattern=r"^[0-9]{1,9}$", description='The "next" of the page before')]

EFFORT_HELP = "How much the encoder reads: nothing, what is doubtful, or everything"


class Error(TypedDict):
    error: Annotated[str, Doc(like="there is no entity 'Q0'")]


class Router(APIRouter):
    def queued(self, path: str, queue: Queue, method: str = "GET", **options: Any) -> Callable[[Work], Work]:
        """Make a function of the graph a route that runs in a queue. Its other parameters are the request's.

        Its return type describes the reply in OpenAPI. Nothing validates the reply, which would slow it down.
        """
        if queue == "write":
            options["dependencies"] = NEEDS_TOKEN

        def register(work: Work) -> Work:
            async def endpoint(executors: Executors, **parameters: Any) -> Response:
                reply = await executors.run(queue, work, **parameters)
                return reply if isinstance(reply, Response) else json_response(reply)

            signature, endpoint.__doc__ = inspect.signature(work), work.__doc__
            first, *others = signature.parameters.values()
            executors = first.replace(name="executors", annotation=AppExecutors)
            vars(endpoint)["__signature__"] = signature.replace(parameters=[executors, *others])
            self.add_api_route(path, endpoint, methods=[method], name=work.__name__, **options)
            return work

        return register


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type=JSON)


def error_response(cause: str, status: int) -> Response:
    return json_response(Error(error=cause), status)


def next_cursor(cursor: str, limit: int, total: int) -> str | None:
    """For pages by `Offset`."""
    return str(end) if (end := int(cursor) + limit) < total else None


def in_path(id: str) -> str:
    """With its slashes escaped, and a tilde before "." and "..", so that no browser takes it for a step up."""
    return f"~{id}" if _DOTS.fullmatch(id) else quote(id, safe=":")


class _IdInPath(PathConvertor):
    """`{id:id}` in a route. Unlike a path, it may hold line breaks."""

    regex = "(?s:.*)"

    def convert(self, value: str) -> str:
        return value.removeprefix("~") if _DOTS.fullmatch(value) else value


register_url_convertor("id", _IdInPath())


async def body_of(request: Request, limit: int = MAX_BODY) -> bytes:
    uploads: Uploads = request.app.state.uploads
    return await uploads.read(request, limit)


def max_texts(effort: Effort | None) -> int:
    """The bytes of a body with articles. A higher effort may keep a worker no longer than the default does."""
    return min(_MAX_TEXTS, _MAX_TEXTS * COST[DEFAULT_EFFORT] // COST[effort or DEFAULT_EFFORT])


def decoded(body: bytes | str, type: Any = Json, expected: str = "a JSON object") -> Any:
    try:
        return msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf") if isinstance(body, bytes) else body, type=type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"the body must be {expected} in UTF-8: {error}") from None


async def form_of(request: Request, limit: int = MAX_BODY) -> dict[str, str]:
    """The fields of the query string, and of a body as a browser encodes a form."""
    body = await body_of(request, limit)
    try:
        pairs = parse_qsl(body.decode(), errors="strict", max_num_fields=100)
    except ValueError as error:
        raise BadInput(f"the body must be a URL-encoded form in UTF-8: {error}") from None
    return dict(request.query_params) | one_each(pairs)


def takes(schema: Json, example: object, *media_types: str) -> Json:
    """OpenAPI's description of a body that the route reads itself."""
    content = {each: {"schema": schema, "example": example} for each in media_types or [JSON]}
    return {"requestBody": {"required": True, "content": content}}


def fields(required: str, **types: str) -> Json:
    properties = {name: {"type": type} for name, type in types.items()}
    return {"type": "object", "properties": properties, "required": [required]}
