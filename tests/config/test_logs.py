import json
import logging
import threading

import pytest

from eights_service.config.logs import configure_logging, log_context
from eights_service.config.settings import Settings
from eights_service.operations.accounts.users import new_token

log = logging.getLogger("eights_service.example")


@pytest.fixture
def written(capsys, monkeypatch):
    """Sets logging up in the given format, and gives a function that reads the lines so far."""
    monkeypatch.setattr(logging.root, "handlers", [])
    level = logging.root.level

    def configure(log_format="json"):
        logging.root.handlers.clear()
        configure_logging(Settings(log_format=log_format, admin_token="open-sesame"))
        return lambda: capsys.readouterr().err.splitlines()

    yield configure
    logging.root.setLevel(level)
    logging.captureWarnings(False)


def test_a_line_carries_the_ids_of_its_own_thread_and_block(written):
    lines = written()
    with log_context(tournament="t1"):
        with log_context(match=17):
            log.info("inner", extra={"games": 64})
        other = threading.Thread(target=log.info, args=["elsewhere"])
        other.start()
        other.join()
        log.info("outer")
    inner, elsewhere, outer = map(json.loads, lines())
    assert (inner["message"], inner["tournament"], inner["match"], inner["games"]) == ("inner", "t1", 17, 64)
    assert "tournament" not in elsewhere
    assert outer["tournament"] == "t1" and "match" not in outer


@pytest.mark.parametrize("log_format", ["json", "text"])
@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("postgresql://me:{}@db/cup", "hunter2"),
        ("https://bots.example/{}?a=1", "private-path"),
        ("Authorization: Bearer {}", "anything"),
        ("signed with {}", "whsec_MfKQ9r8G"),
        ("DETAIL: Failing row contains (1, {}).", "the-seed"),
        ("got {}", new_token()),
        ("got {}", "open-sesame"),
    ],
    ids=lambda value: value[:7],
)
def test_secrets_are_struck_from_messages_fields_and_tracebacks(written, log_format, around, secret):
    lines = written(log_format)
    text = around.format(secret)
    log.error("failed: %s", text, extra={"cause": text}, exc_info=ValueError(text))
    output = "\n".join(lines())
    assert secret not in output
    assert output.count("[hidden]") == 3


@pytest.mark.parametrize("log_format", ["json", "text"])
def test_a_users_text_cannot_forge_a_line_or_steer_the_terminal(written, log_format):
    lines = written(log_format)
    log.info("a bot was rejected", extra={"reason": "x\n12:00:00 error forged\x1b[2J"})
    [line] = lines()
    assert "\x1b" not in line
