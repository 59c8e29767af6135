import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import harness

CONTENT = b"amount,fraud\n" + b"12.5,0\n" * 30_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    (root / "right.csv").write_bytes(CONTENT)
    (root / "cut.csv").write_bytes(CONTENT[:1000])
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def unreachable():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/right.csv"


def test_sources_are_tried_until_one_serves_the_right_file(folder, site, unreachable):
    sources = [unreachable, f"{site}/absent.csv", f"{site}/cut.csv", f"{site}/right.csv"]
    path = harness.download("table.csv", sources, SHA256)
    assert list(folder.iterdir()) == [path] == [folder / "table.csv"]
    assert path.read_bytes() == CONTENT


def test_a_file_already_there_needs_no_network(folder, unreachable):
    folder.mkdir()
    (folder / "table.csv").write_bytes(CONTENT)
    assert harness.download("table.csv", [unreachable], SHA256) == folder / "table.csv"


def test_another_file_of_that_name_is_neither_used_nor_replaced(folder, site):
    folder.mkdir()
    (folder / "table.csv").write_text("mine")
    with pytest.raises(harness.InputError, match="is not the published table"):
        harness.download("table.csv", [f"{site}/right.csv"], SHA256)
    assert (folder / "table.csv").read_text() == "mine"


def test_a_failure_says_where_to_get_the_file_and_where_to_put_it(folder, site, unreachable):
    with pytest.raises(harness.InputError) as failure:
        harness.download("table.csv", [unreachable, f"{site}/cut.csv"], SHA256)
    for part in (unreachable, "another checksum", str(folder / "table.csv")):
        assert part in str(failure.value)
    assert not list(folder.iterdir())


def test_a_folder_that_cannot_be_made_gets_a_message(folder, site):
    folder.write_text("a file where the folder should be")
    with pytest.raises(harness.InputError, match="HARNESS_DATA"):
        harness.download("table.csv", [f"{site}/right.csv"], SHA256)
