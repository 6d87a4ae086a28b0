from pathlib import Path

from tests.support.endpoints import StubEndpoint


def test_a_failed_export_leaves_an_earlier_file_as_it_was(eights, log_in, folder):
    log_in()
    Path("marks.csv").write_text("last week's")
    eights("export no-such-id -o marks.csv", code=1)
    assert Path("marks.csv").read_text() == "last week's"
    assert sorted(path.name for path in folder.iterdir()) == ["config", "marks.csv"]


def test_an_export_that_is_cut_short_leaves_an_earlier_file_as_it_was(eights, folder):
    def cut(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\na,b\r\n")
        exchange.close_connection = True

    Path("marks.csv").write_text("last week's")
    with StubEndpoint(cut) as stub:
        assert "cut short" in eights("export cup -o marks.csv --url", stub.url, code=3).err
    assert Path("marks.csv").read_text() == "last week's"
    assert [path.name for path in folder.iterdir()] == ["marks.csv"]
