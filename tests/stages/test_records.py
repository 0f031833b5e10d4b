import json

import pytest
from pydantic import TypeAdapter

from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.record_types import Record, StoredArticle
from newsgraph.stages.registry import BUILT_IN, BUILT_IN_NAMES

ARTICLES = [
    *(
        {**json.loads(line), "id": str(at)}
        for at, line in enumerate((SAMPLE / "articles.jsonl").read_text().splitlines())
    ),
    {"id": "title", "title": "Microsoft buys LinkedIn for $26 billion", "text": "The battery is awful."},
    {"id": "german", "language": "de", "text": "Angela Merkel besuchte Google in Paris."},
    {"id": "nothing", "language": "en", "text": "So."},
    {"id": "empty", "text": ""},
]


def has_only_the_keys_of(shape, value):
    """pydantic drops the others."""
    return TypeAdapter(shape).validate_python(value, strict=True) == value


@pytest.mark.parametrize("only", [None, *([name] for name in BUILT_IN_NAMES)], ids=str)
def test_a_stored_article_is_its_live_record_and_its_own_fields(sample, only):
    sample.set_aspects({"battery": ["battery"]})
    sample.link(ARTICLES, only=only)
    live, stored = list(sample.annotate_many(ARTICLES, only=only)), [sample.article(each["id"]) for each in ARTICLES]
    assert [{key: each[key] for key in each if key in Record.__annotations__} for each in stored] == live
    assert has_only_the_keys_of(list[Record], live)
    assert has_only_the_keys_of(list[StoredArticle], stored)


def test_a_stage_without_a_model_has_null_and_one_that_found_nothing_an_empty_list(sample):
    sample.link(ARTICLES[-3:])
    assert [sample.article("german")[name] for name in BUILT_IN] == [None] * len(BUILT_IN)
    assert [sample.article("nothing")[name] for name in ("relations", "topics", "phrases", "summary")] == [[]] * 4


def test_an_explained_record_has_only_the_keys_of_its_type(sample):
    assert has_only_the_keys_of(Record, sample.annotate(ARTICLES[0], explain=True))
