import json

import pytest

from tests.ingest.helpers import edges, names, tarred

ORG, PERSON = "crunchbase:organization/", "crunchbase:person/"
ZYNTREL, ORBIX, FUND, ADA = f"{ORG}zyntrel", f"{ORG}orbix", f"{ORG}elm", f"{PERSON}ada-quill"


def table(columns, *rows):
    return "\n".join([f"cb_url,uuid,{columns}", *(f",{row}" for row in rows)]) + "\n"


def organizations(permalink="zyntrel", name="Zyntrel"):
    return table(
        "name,type,permalink,rank,short_description,legal_name,alias1,twitter_url,city,founded_on",
        f"u-1,{name},organization,{permalink},10.0,Widgets,Zyntrel AS,Oslo,https://twitter.com/zyn,Oslo,2001-01-31",
        "u-2,Orbix,organization,orbix,20.0,,,,,,",
        "u-3,Elm Capital,organization,elm,,,,,,,",
    )


BULK = {
    "organizations.csv": organizations(),
    "people.csv": table("name,type,permalink,first_name", "p-1,Ada Quill,person,ada-quill,Ada"),
    "organization_descriptions.csv": table(
        "name,type,permalink,description", "u-2,Orbix,organization,orbix,Makes orbs. Since 1990."
    ),
    "jobs.csv": table(
        "person_uuid,person_name,org_uuid,org_name,started_on,ended_on,is_current,title,job_type",
        "j-1,p-1,Ada Quill,u-1,Zyntrel,2001-01-31,2010-01-01,False,Co-Founder & CEO,executive",
        "j-2,p-1,Ada Quill,u-2,Orbix,,,True,Assistant to the CEO,employee",
    ),
    "degrees.csv": table(
        "person_uuid,institution_uuid,degree_type,subject,completed_on", "d-1,p-1,u-3,MBA,unknown,1999-06-01"
    ),
    "funding_rounds.csv": table(
        "org_uuid,investment_type,announced_on,raised_amount_usd",
        "r-1,u-1,seed,2002-03-04,500000.0",
        "r-2,u-1,series_a,2004-03-04,",
        "r-3,,seed,,",
    ),
    "investments.csv": table("funding_round_uuid,investor_uuid,is_lead_investor", "i-1,r-1,u-3,True", "i-2,r-2,u-3,"),
    "acquisitions.csv": table(
        "acquirer_uuid,acquiree_uuid,acquired_on,price,price_currency_code", "a-1,u-1,u-2,2012-07-23,9000000.0,EUR"
    ),
    "ipos.csv": table("org_uuid,stock_symbol,went_public_on", "o-1,u-1,ZYN,2015-01-02"),
    "org_parents.csv": table("name,type,permalink,parent_uuid", "u-2,Orbix,organization,orbix,u-1"),
    "category_groups.csv": table("name,type,permalink,category_groups_list", "c-1,Recycling,category,recycling,Green"),
}
ACQUISITION = (ZYNTREL, "ACQUIRED", ORBIX, "current", {"date": "2012-07-23", "amount": 9000000, "currency": "EUR"})
SEED = {"kind": "funding round", "round": "seed", "date": "2002-03-04", "amount_usd": 500000}


@pytest.mark.parametrize("order", [sorted, lambda names: sorted(names, reverse=True)], ids=["a-z", "z-a"])
def test_the_bulk_export_in_any_order(graph, file, order):
    path = file("bulk_export.tar.gz", tarred({name: BULK[name] for name in order(BULK)}))
    report = graph.load(path)
    assert (report.causes, report.skipped, len(report.passed_over)) == ([], 1, 1)
    assert names(graph) == {ZYNTREL: "Zyntrel", ORBIX: "Orbix", FUND: "Elm Capital", ADA: "Ada Quill"}
    assert edges(graph) == [
        (FUND, "INVESTED_IN", ZYNTREL, "current", SEED | {"lead": True}),
        (FUND, "INVESTED_IN", ZYNTREL, "current", {"kind": "funding round", "round": "series_a", "date": "2004-03-04"}),
        (ORBIX, "SUBSIDIARY_OF", ZYNTREL, "current", {}),
        ACQUISITION,
        (ZYNTREL, "FOUNDED_BY", ADA, "current", {}),
        (ADA, "CEO_OF", ZYNTREL, "past", {"title": "Co-Founder & CEO", "start": "2001-01-31", "end": "2010-01-01"}),
        (ADA, "EDUCATED_AT", FUND, "current", {"degree": "MBA", "end": "1999-06-01"}),
        (ADA, "WORKS_FOR", ORBIX, "current", {"title": "Assistant to the CEO"}),
    ]
    page = graph.entity(ZYNTREL)
    assert sorted(page["aliases"]) == ["$ZYN", "@zyn", "Zyntrel AS"]
    assert [event["kind"] for event in page["events"]] == ["funding round", "funding round", "IPO"]
    assert page["popularity"] > graph.entity(ORBIX)["popularity"]
    assert graph.entity(ORBIX)["description"] == "Makes orbs"
    revision = graph.store.revision
    graph.load(path)
    assert graph.store.revision == revision


EXPORT_2013 = (
    "company_permalink,company_name,acquirer_permalink,acquirer_name,acquired_at,price_amount,price_currency_code\r"
    "/company/orbix,#NAME?,/company/Zyntrel,Zyntrel Old,23.07.12,9000000,EUR\r"
)


def test_one_company_is_one_entity_across_vintages(graph, file):
    graph.load(file("old/acquisitions.csv", EXPORT_2013))
    assert names(graph) == {ZYNTREL: "Zyntrel Old", ORBIX: "Orbix"}
    graph.load([file(f"new/{name}", BULK[name]) for name in ("acquisitions.csv", "organizations.csv")])
    graph.load(
        file("old/companies.csv", "permalink,name,funding_total_usd,city\n/company/zyntrel,Zyntrel Old, - ,Bergen\n")
    )
    page = graph.entity(ZYNTREL)
    assert (page["name"], page["properties"]["city"], len(names(graph))) == ("Zyntrel", "Oslo", 3)
    assert "Zyntrel Old" in page["aliases"]
    assert edges(graph) == [ACQUISITION]
    assert graph.stats()["edges"] == 1


@pytest.mark.parametrize("replace", [False, True])
def test_a_changed_permalink_is_a_redirect_that_keeps_its_mentions(graph, file, replace):
    graph.load(file("organizations.csv", organizations()))
    graph.link([{"text": "Shares of Zyntrel rose after the company sold more widgets."}])
    report = graph.load(
        file("organizations.csv", organizations("nova", "Nova Widgets")), origin="crunchbase", replace=replace
    )
    assert (report.deleted, report.withheld) == ({}, None)
    page = graph.entity(ZYNTREL)
    assert (page["id"], page["name"], page["article_count"], len(names(graph))) == (f"{ORG}nova", "Nova Widgets", 1, 3)
    assert "Zyntrel" in page["aliases"]


def test_a_removed_company_stays_out_under_a_new_permalink(graph, file):
    graph.load(file("organizations.csv", organizations()))
    graph.remove(entity=ZYNTREL)
    graph.load(file("organizations.csv", organizations("nova")), file("jobs.csv", BULK["jobs.csv"]))
    assert "Zyntrel" not in names(graph).values()


def test_a_row_of_sums_is_no_company(graph, file):
    edited = organizations().replace("Orbix,organization", "Orbix,ORGANIZATION ") + ",Total,,,,30,,,,,,\n"
    assert "line 5: type must be" in graph.load(file("organizations.csv", edited)).causes[0]
    assert sorted(names(graph)) == [FUND, ORBIX, ZYNTREL]


def test_the_export_of_2015(graph, file):
    columns = "company_permalink,company_name,investor_permalink,investor_name,funding_round_permalink,funding_round_type,funded_at,raised_amount_usd"
    row = '/organization/zyntrel,Zyntrel,/person/ada-quill,Ada Quill,/funding-round/r1,seed,2002-03-04," 500,000 "'
    graph.load(
        file(
            "investments.csv", f'{columns}\n{row}\n/organization/orbix,Orbix,,,/funding-round/r9,seed,," 1,000,000 "\n'
        )
    )
    assert edges(graph) == [(ADA, "INVESTED_IN", ZYNTREL, "current", SEED)]


def test_a_round_that_two_vintages_have_is_listed_once(graph, file):
    columns = "company_permalink,company_name,funding_round_type,funded_at,raised_amount_usd"
    rows = "/company/zyntrel,Zyntrel,angel,2002-03-04,500000\n/company/zyntrel,Zyntrel,angel,2001-05-06,9000"
    graph.load(file("rounds.csv", f"{columns}\n{rows}\n"))
    graph.load([file(name, BULK[name]) for name in ("organizations.csv", "funding_rounds.csv")])
    rounds = [(event["date"], event["round"]) for event in graph.entity(ZYNTREL)["events"]]
    assert rounds == [("2001-05-06", "angel"), ("2002-03-04", "seed"), ("2004-03-04", "series_a")]


def test_the_snapshot_of_2013(graph, file):
    files = {
        "objects": "id,entity_type,name,permalink,parent_id\nc:1,Company,Zyntrel,/company/zyntrel,\\N\np:1,Person,Ada Quill,/person/ada-quill,\\N",
        "relationships": "person_object_id,relationship_object_id,is_past,title,start_at\np:1,c:1,0,Advisor,\\N",
        "funding_rounds": "funding_round_id,object_id,funded_at,funding_round_type,raised_amount_usd\n7,c:1,2002-03-04,seed,500000",
        "investments": "funding_round_id,funded_object_id,investor_object_id\n7,c:1,p:1",
    }
    assert graph.load([file(f"{name}.csv", content) for name, content in files.items()]).causes == []
    assert edges(graph) == [
        (ADA, "ADVISES", ZYNTREL, "current", {"title": "Advisor"}),
        (ADA, "INVESTED_IN", ZYNTREL, "current", SEED),
    ]


def identifier(kind, permalink, name=""):
    return {"entity_def_id": kind, "permalink": permalink, "value": name, "uuid": f"u-{permalink}"}


ADA_NAMED = {"first_name": "Ada", "last_name": "Quill"}
OWN = {"name": "Zyntrel", "permalink": "zyntrel"}
REPLIES = {
    1: OWN
    | {
        "crunchbase_url": "http://www.crunchbase.com/company/zyntrel",
        "founded_year": 2001,
        "founded_month": None,
        "relationships": [{"is_past": False, "title": "CEO", "person": ADA_NAMED | {"permalink": "ada-quill"}}],
    },
    2: {
        "metadata": {"version": 2},
        "data": {
            "uuid": "u1",
            "type": "Organization",
            "properties": OWN | {"founded_on": "2001-01-01", "founded_on_trust_code": 4},
            "relationships": {"current_team": {"items": [ADA_NAMED | {"title": "CEO", "path": "person/ada-quill"}]}},
        },
    },
    3: {
        "data": {
            "uuid": "u1",
            "type": "Organization",
            "properties": OWN | {"founded_on": "2001-01-01", "founded_on_trust_code": 4},
            "relationships": {
                "current_team": {
                    "items": [
                        {
                            "type": "Job",
                            "properties": {"title": "CEO"},
                            "relationships": {
                                "person": {"type": "Person", "properties": ADA_NAMED | {"permalink": "ada-quill"}}
                            },
                        }
                    ]
                }
            },
        }
    },
    4: {
        "properties": {
            "identifier": identifier("organization", "zyntrel", "Zyntrel"),
            "founded_on": {"value": "2001-01-01", "precision": "year"},
        },
        "cards": {
            "jobs": [
                {
                    "identifier": identifier("job", "j"),
                    "title": "CEO",
                    "person_identifier": identifier("person", "ada-quill", "Ada Quill"),
                    "organization_identifier": identifier("organization", "zyntrel", "Zyntrel"),
                }
            ]
        },
    },
}


@pytest.mark.parametrize("version", REPLIES)
def test_replies_of_the_api(graph, file, version):
    assert graph.load(file("zyntrel.js", json.dumps(REPLIES[version], indent=1))).causes == []
    assert names(graph) == {ZYNTREL: "Zyntrel", ADA: "Ada Quill"}
    assert graph.entity(ZYNTREL)["properties"] == {"founded": "2001"}
    assert edges(graph) == [(ADA, "CEO_OF", ZYNTREL, "current", {"title": "CEO"})]


def test_an_error_body_is_named(graph, file):
    body = {"data": {"response": False, "error": {"message": "Node not found"}}}
    assert "Node not found" in graph.load(file("x.json", json.dumps(body))).causes[0]
