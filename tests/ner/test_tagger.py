import pytest


def names(graph, text):
    return {mention["text"]: mention["type"] for mention in graph.annotate(text)["mentions"]}


def test_an_empty_graph_still_finds_names_of_each_kind(graph):
    found = names(graph, "Maria Okonkwo, who heads Zyntrel Systems Inc., flew to Lisbon on Friday.")
    assert found == {"Maria Okonkwo": "person", "Zyntrel Systems Inc.": "organization", "Lisbon": "location"}


@pytest.mark.parametrize("recase", [str.lower, str.upper, str.title])
def test_names_are_found_in_any_case(sample, recase):
    record = sample.annotate(recase("Yesterday Elon Musk said that he would visit San Francisco again."))
    assert [entity["name"] for entity in record["entities"]] == ["Elon Musk", "San Francisco"]


@pytest.mark.parametrize(
    ("language", "text", "person", "place"),
    [
        ("de", "Die Ministerin Angela Berger reiste am Montag mit dem Zug nach Hamburg.", "Angela Berger", "Hamburg"),
        (
            "da",
            "I går rejste Mette Larsen til Aalborg for at besøge sin søster og nogle venner.",
            "Mette Larsen",
            "Aalborg",
        ),
        ("sv", "I går åkte Karin Lindberg till Uppsala för att hälsa på sin syster.", "Karin Lindberg", "Uppsala"),
        (
            "no",
            "I går reiste Kari Nordby til Tromsø for å besøke søsteren sin og noen venner.",
            "Kari Nordby",
            "Tromsø",
        ),
        ("fi", "Eilen Matti Virtanen matkusti Helsinkiin tapaamaan vanhoja ystäviään.", "Matti Virtanen", "Helsinkiin"),
        ("pt", "Ontem o ministro João Ferreira viajou para Lisboa e não falou à imprensa.", "João Ferreira", "Lisboa"),
        ("zh", "记者王建国说，他明年将前往北京。", "王建国", "北京"),
        (
            "es",
            "Ayer el ministro Pedro Ramírez viajó a Madrid para hablar con los sindicatos.",
            "Pedro Ramírez",
            "Madrid",
        ),
    ],
)
def test_each_language_is_detected_and_read(graph, language, text, person, place):
    assert graph.annotate(text)["language"] == language
    assert names(graph, text) == {person: "person", place: "location"}


@pytest.mark.parametrize(
    "text", ["Facebook bought Instagram.", "Zyntrel", "lol omg @bob u r sooo funny", "OIL PRICES FALL"]
)
def test_short_english_is_not_taken_for_another_language(graph, text):
    assert graph.annotate(text)["language"] == "en"


def test_a_given_language_wins(graph):
    assert graph.annotate({"text": "Facebook bought Instagram.", "language": "pt-BR"})["language"] == "pt-BR"


@pytest.mark.parametrize("text", ["ሰላም ለዓለም። ዛሬ አየሩ ጥሩ ነው።", "วันนี้อากาศดีมาก", "الطقس جميل اليوم في المدينة"])
def test_a_script_that_no_model_knows_gives_no_names(graph, text):
    assert names(graph, text) == {}


@pytest.mark.parametrize(
    ("text", "written", "id"),
    [
        ("Eilen Nokian osake nousi selvästi, kun yhtiö kertoi tuloksestaan.", "Nokian", "nokia"),
        ("Die Kritik an Angela Merkels Politik wurde in den letzten Wochen lauter.", "Angela Merkels", "merkel"),
        ("Вчера президент долго говорил с Ангелой Меркель, а потом работал в Nokia.", "Nokia", "nokia"),
        ("昨日、トヨタは新しい電気自動車を発表しました。", "トヨタ", "toyota"),
        ("据报道，丰田汽车今年的销量有所增长。", "丰田汽车", "toyota"),
        ("أعلنت شركة تويوتا عن سيارة جديدة هذا العام", "تويوتا", "toyota"),
        ("so proud of #AngelaMerkel today", "#AngelaMerkel", "merkel"),
        ("great speech by #AngelaMerkel in Berlin", "#AngelaMerkel", "merkel"),
        ("thanks @bundeskanzlerin for the speech", "@bundeskanzlerin", "merkel"),
        ("bought more $NOK this morning", "$NOK", "nokia"),
        ("Shares of the phone maker (NYSE: NOK) fell.", "NOK", "nokia"),
        ("I just got a job at Nokiaaaa and I start on Monday", "Nokiaaaa", "nokia"),
    ],
)
def test_inflected_unspaced_and_social_names_reach_their_entity(graph, file, text, written, id):
    entities = [
        {"id": "nokia", "name": "Nokia", "type": "organization", "aliases": ["$NOK"]},
        {"id": "merkel", "name": "Angela Merkel", "type": "person", "aliases": ["@bundeskanzlerin"]},
        {"id": "toyota", "name": "Toyota", "type": "organization", "aliases": ["トヨタ", "丰田汽车", "تويوتا"]},
    ]
    graph.load(file("entities.jsonl", entities))
    assert {mention["text"]: mention["entity"] for mention in graph.annotate(text)["mentions"]}.get(written) == id
