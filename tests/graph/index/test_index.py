import shutil


def generations(graph):
    return [path for path in graph.folder.glob("derived/index-*/*") if path.is_dir()]


def test_only_the_present_index_is_kept(sample, file):
    (present,) = generations(sample)
    shutil.copytree(present, sample.folder / "derived" / "index-0.0" / present.name)
    sample.load(file("more.csv", "id,name\nz,Zyntrel\n"))
    assert len(generations(sample)) == 1
    assert not present.exists()


def test_a_run_keeps_its_revision_of_the_entities_while_they_change(sample, file):
    def articles():
        yield {"id": "before", "text": "Shares in Zyntrel Systems rose. " * 30_000}
        (pinned,) = generations(sample)
        sample.load(file("more.csv", "id,name,type\nz,Zyntrel Systems,organization\n"))
        assert pinned.exists()
        yield {"id": "after", "text": "Shares in Zyntrel Systems rose."}

    assert sample.link(articles(), workers=1).linked == 0
    assert sample.annotate("Shares in Zyntrel Systems rose.")["entities"][0]["id"] == "z"


def test_a_deleted_index_is_built_again(sample):
    record = sample.annotate("Facebook bought Instagram.")
    sample.close()
    shutil.rmtree(sample.folder / "derived")
    assert sample.annotate("Facebook bought Instagram.") == record
