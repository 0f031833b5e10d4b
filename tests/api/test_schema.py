"""Whatever schemathesis makes of the OpenAPI description, no route fails, and each reply is as described."""

import os

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi.checks import response_schema_conformance

CHECKS = [schemathesis.checks.not_a_server_error, response_schema_conformance]
EXAMPLES = int(os.environ.get("NEWSGRAPH_EXAMPLES", 8))  # for each route


def test_no_route_fails(sample, serve, writer):
    address = serve(sample.folder)
    schema = schemathesis.openapi.from_url(f"{address}/openapi.json")
    operations = [operation.ok() for operation in schema.get_all_operations()]
    assert len(operations) > 25
    for operation in operations:
        modes = operation.as_strategy() | operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

        @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
        @given(modes)
        def answers(case):
            case.call_and_validate(headers=writer, checks=CHECKS, timeout=120)

        answers()
