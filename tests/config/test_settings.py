import re
from dataclasses import fields
from ipaddress import ip_network
from pathlib import Path

import pytest

from eights_service.config.limits import Limits, setting_name
from eights_service.config.settings import Settings, SettingsError, misspelt_variables, variable_names

DOCS = Path(__file__).parents[2] / "docs"


def test_by_default_only_this_machine_can_connect_and_no_private_address_is_called():
    settings = Settings.from_env({})
    assert (settings.host, settings.port, settings.bot_networks) == ("127.0.0.1", 8808, ())
    assert settings.admin_token is None


@pytest.mark.parametrize(
    ("variable", "text", "value"),
    [
        ("EIGHTS_PORT", " 9000\r", 9000),
        ("EIGHTS_PORT", "", 8808),
        ("EIGHTS_HOST", "[::1]", "::1"),
        ("EIGHTS_HOME", "~/cup", Path.home() / "cup"),
        ("EIGHTS_HOME", "cup", Path.cwd() / "cup"),
        ("EIGHTS_PUBLIC_READ", "False", False),
        ("EIGHTS_PUBLIC_READ", "1", True),
        ("EIGHTS_LEASE_SECONDS", "2.5", 2.5),
        ("EIGHTS_LOG_LEVEL", "DEBUG", "debug"),
        ("EIGHTS_BOT_NETWORKS", "10.1.2.3/8, ::1", (ip_network("10.0.0.0/8"), ip_network("::1/128"))),
        ("EIGHTS_BOT_NETWORKS", "none", ()),
        ("EIGHTS_PUBLIC_URL", "HTTPS://Example.org/", "https://example.org"),
        ("EIGHTS_PUBLIC_URL", "http://[::1]:81/CS/cup/", "http://[::1]:81/CS/cup"),
        (
            "EIGHTS_CORS_ORIGINS",
            "https://A.example:443/, http://[::1]:81",
            ("https://a.example", "http://[::1]:81"),
        ),
        ("DATABASE_URL", "postgres://db/cup", "postgres://db/cup"),
    ],
)
def test_a_setting_is_read_as_people_write_it(variable, text, value):
    assert getattr(Settings.from_env({variable: text}), variable.removeprefix("EIGHTS_").lower()) == value


@pytest.mark.parametrize("limit", [limit.name for limit in fields(Limits)])
def test_every_limit_is_a_setting(limit):
    assert getattr(Settings.from_env({setting_name(limit): "1_234"}).limits, limit) == 1234


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("EIGHTS_PORT", "http"),
        ("EIGHTS_PORT", "65536"),
        ("EIGHTS_WORKERS", "-1"),
        ("EIGHTS_WORKERS", "1.5"),
        ("EIGHTS_PUBLIC_READ", "flase"),
        ("EIGHTS_LEASE_SECONDS", "nan"),
        ("EIGHTS_SWEEP_SECONDS", "0"),
        ("EIGHTS_BOT_NETWORKS", "10.0.0.0/33"),
        ("EIGHTS_LOG_FORMAT", "xml"),
        ("EIGHTS_LOG_FORMAT", "{xml}"),
        ("EIGHTS_MAX_ENTRANTS", "0"),
        ("EIGHTS_MAX_UPLOAD_BYTES", "20MB"),
    ],
)
def test_a_bad_setting_is_refused_by_name_and_never_becomes_the_default(variable, text):
    with pytest.raises(SettingsError, match=f"^{variable} must .*{re.escape(text)}"):
        Settings.from_env({variable: text})


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("EIGHTS_ADMIN_TOKEN", "hunter2"),
        ("EIGHTS_PUBLIC_URL", "hunter2.example.org"),
        ("EIGHTS_PUBLIC_URL", "https://me:hunter2@example.org"),
        ("EIGHTS_PUBLIC_URL", "https://example.org/?hunter2"),
        ("EIGHTS_PUBLIC_URL", "https://example.org:99999/hunter2"),
        ("EIGHTS_SMTP_URL", "smtp://me:hunter2/x@mail"),
        ("REDIS_URL", "redis://:hunter2@cache?colour=red"),
        ("EIGHTS_CORS_ORIGINS", "https://example.org/hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@db"),
        ("DATABASE_URL", "postgresql://me:hunter2%zz@db"),
        ("DATABASE_URL", "postgresql://me:hunter2@db?colour=red"),
        ("REDIS_URL", "redis://:hunter2@[oops"),
        ("REDIS_URL", "redis://:hunter2/x@cache"),
    ],
)
def test_the_refusal_of_a_secret_setting_does_not_repeat_it(variable, text):
    with pytest.raises(SettingsError, match=f"^{variable} must") as refusal:
        Settings.from_env({variable: text})
    assert "hunter2" not in str(refusal.value)


def test_mail_needs_an_address_for_its_links():
    mail = {"EIGHTS_SMTP_URL": "smtps://me:pw@mail", "EIGHTS_MAIL_FROM": "Cup <cup@example.org>"}
    with pytest.raises(SettingsError, match=r"^EIGHTS_PUBLIC_URL must"):
        Settings.from_env(mail)
    settings = Settings.from_env(mail | {"EIGHTS_PUBLIC_URL": "https://example.org"})
    assert [settings.smtp_url, settings.mail_from] == list(mail.values())


def test_a_near_miss_is_noticed_and_the_clients_variables_are_not():
    environ = dict.fromkeys(["EIGHTS_PUBLIC_READS", "EIGHTS_PORT", "EIGHTS_URL", "EIGHTS_TOKEN"], "x")
    assert misspelt_variables(environ) == {"EIGHTS_PUBLIC_READS": "EIGHTS_PUBLIC_READ"}


def test_every_setting_but_the_limits_is_in_the_servers_manual():
    limits = {setting_name(limit.name) for limit in fields(Limits)}
    rows = set(re.findall(r"^\| `([A-Z_]+)` \|", (DOCS / "server.md").read_text(), re.MULTILINE))
    assert rows - {"EIGHTS_CACHE", "EIGHTS_COMPILE", "PYTHON"} == set(variable_names()) - limits
