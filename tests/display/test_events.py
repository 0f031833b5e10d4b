import pytest

from newsgraph.core.records import EVENT_STATUSES, EVENT_TYPES, ROLES
from newsgraph.display.events import event_line, money


def line(type, status="current", parties=(), amount=None, **details):
    named = [{"role": role, "id": None, "name": name} for role, name in parties]
    event = {"type": type, "status": status, "subject": {"id": "l", "name": "Lumora"}, "parties": named}
    return event_line(event | {"amount": amount, "currency": "USD", "details": details})


def test_a_line_has_the_terms_that_were_stated():
    lead, investors = ("lead_investor", "Accel"), [("investor", name) for name in "ABCDE"]
    assert line("funding", parties=[lead], amount=42e6, series="B") == "Lumora raised $42M, Series B, led by Accel"
    assert line("funding", parties=[lead, *investors[:2]], valuation=1.25e9) == (
        "Lumora raised money, led by Accel, with A and B, at a valuation of $1.25B"
    )
    assert line("funding", parties=investors) == "Lumora raised money from A, B, C and 2 others"
    assert line("funding", amount=9e5, series="seed") == "Lumora raised $900,000, seed round"
    assert line("acquisition", parties=[("target", "Bolt"), ("seller", "Cork")], amount=3e9, stake=20.0) == (
        "Lumora acquired 20% of Bolt from Cork for $3B"
    )
    assert line("departure", parties=[("person", "Ann")], job_title="chair") == "Ann left Lumora as chair"
    assert line("layoffs", jobs=1200) == "Lumora cut 1,200 jobs"


def test_a_line_says_by_itself_whether_the_event_happened():
    assert [line("acquisition", status, [("target", "Bolt")]) for status in EVENT_STATUSES] == [
        "Lumora may acquire Bolt",
        "Lumora to acquire Bolt",
        "Lumora acquired Bolt",
        "Called off or denied: Lumora to acquire Bolt",
    ]
    assert line("breach", "cancelled") == "Dropped or denied: Lumora suffered a breach"


@pytest.mark.parametrize("type", EVENT_TYPES)
def test_every_type_has_a_line_with_and_without_its_parties(type):
    parties = [(role, f"<{role}>") for role in ROLES.get(type, ())]
    assert all(name in line(type, parties=parties) for _, name in parties)
    assert "Lumora" in line(type)
    assert not set(line(type)) & set("[]{}|")


def test_a_name_is_never_read_as_part_of_the_pattern():
    assert line("launch", parties=[("product", "[a|{amount}] \\1")]) == "Lumora launched [a|{amount}] \\1"


def test_money():
    amounts = [(1.65e9, "USD"), (24e9, "GBP"), (42e6, "CHF"), (2.5, "EUR"), (-3e6, "USD"), (1500, None)]
    assert [money(*each) for each in amounts] == ["$1.65B", "£24B", "CHF 42M", "€2.50", "-$3M", "1,500"]
