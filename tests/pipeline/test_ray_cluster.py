"""`link --ray`, on a real cluster of two nodes."""

import io
import json
import socket
import threading
from contextlib import suppress

import pytest

from newsgraph import NewsgraphError
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.kernels import CACHE
from newsgraph.ingest.articles import batches

pytestmark = pytest.mark.ray


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """It listens on 127.0.0.1 alone, and calls no other host."""
    home = tmp_path / "home"
    home.mkdir()
    # Without this file Ray asks three clouds' metadata services where it runs, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    (home / "kernels").symlink_to(CACHE)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("NEWSGRAPH_CACHE", str(home))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RES_OPTIONS", "attempts:0")  # nor does it ask a name server
    # Despite its name it holds on Linux too. Otherwise Ray swaps 127.0.0.1 for the address that leads to 8.8.8.8.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    from ray._private.ray_constants import ENABLE_RAY_CLUSTER
    from ray.cluster_utils import Cluster

    assert not ENABLE_RAY_CLUSTER, "Ray was imported before it was confined"
    cluster = Cluster()
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8, "include_dashboard": False}
    try:
        cluster.add_node(**node, _system_config={"health_check_period_ms": 500, "health_check_initial_delay_ms": 0})
        cluster.add_node(**node)
        yield cluster
    finally:
        cluster.shutdown()


def family(pid, detail):
    """A process and its descendants, each with a list of psutil's. Ray's idle workers may end meanwhile."""
    import psutil  # Ray brings it

    parent = psutil.Process(pid)
    for process in [parent, *parent.children(True)]:
        with suppress(psutil.Error):
            yield process, getattr(process, detail)()


def workers_of(node):
    mapped = family(node.all_processes["raylet"][0].process.pid, "memory_maps")
    return [process for process, parts in mapped if any("lookup" in part.path for part in parts)]


def listening():
    ends = [end for _, ends in family(None, "net_connections") for end in ends if end.status == "LISTEN"]
    return {end.laddr.ip.removeprefix("::ffff:") for end in ends}


def test_a_cluster_that_loses_a_node_gives_the_records_of_one_machine(sample, cluster, tmp_path, monkeypatch, run):
    monkeypatch.setattr(batches, "BATCH", 2000)
    news = [json.loads(line) for line in (SAMPLE / "articles.jsonl").read_text().splitlines()]
    (doomed,), sent, killing = cluster.worker_nodes, [], []

    def articles():
        after_the_loss = 0
        while after_the_loss < 40:
            sent.append({"id": f"n{len(sent)}", "text": news[len(sent) % len(news)]["text"]})
            yield sent[-1]
            if not cluster.worker_nodes:
                after_the_loss += 1
            elif not killing and len(sent) % 20 == 0 and (workers := workers_of(doomed)):
                assert listening() == {"127.0.0.1"}
                workers[0].suspend()  # so that the run goes on until it waits for this worker's batch
                killing.append(threading.Timer(2, kill, workers[:1]))
                killing[0].start()

    def kill(worker):
        worker.kill()
        cluster.remove_node(doomed, allow_graceful=False)

    before, there, here = sample.stats()["articles"], io.BytesIO(), io.BytesIO()
    report = sample.link(articles(), out=there, ray=cluster.address)
    killing[0].join()
    sample.link(sent, out=here, store=False, workers=1)
    assert there.getvalue() == here.getvalue()
    assert report.articles == len(sent) == sample.stats()["articles"] - before
    assert len(list(tmp_path.glob("home/parcels/*/*/index"))) == 1

    command = "link", SAMPLE / "articles.jsonl", "--no-store", "--out", "-"
    assert run(*command, "--ray", cluster.address).stdout == run(*command).stdout
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in ("local", "127.0.0.1", f"127.0.0.1:{unused.getsockname()[1]}"):
            with pytest.raises(NewsgraphError, match=r"is running|cannot join"):
                sample.link(sent, ray=address)
