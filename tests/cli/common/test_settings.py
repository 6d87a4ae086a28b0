# ruff: noqa: RUF009 (`setting` makes a dataclass field)

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import click

from eights.cli.common.settings import chosen_settings, setting_options
from eights.formats.settings import setting, settings_of
from eights.formats.terms import SETTINGS


@dataclass(frozen=True)
class Prize:
    cents: int = setting("Cents", "What it is worth.", 0)


@dataclass(frozen=True)
class Novelties:
    best_of: int = setting("Best of", "How many.", 3)
    sudden_death: bool = setting("Sudden death", "Whether.", False)
    pairing: Literal["swiss", "random"] = setting("Pairing", "Who meets whom.", "swiss")
    pauses_at: datetime | None = setting("Pauses at", "When.", None)
    prize: Prize | None = setting("Prize", "For the winner.", None)


def test_a_new_setting_has_an_option_with_no_more_than_its_declaration(monkeypatch):
    for name, declared in settings_of(Novelties).items():
        monkeypatch.setitem(SETTINGS, name, declared)
    command = click.command()(setting_options(settings_of(Novelties))(lambda **typed: chosen_settings(typed)))
    typed = '--best-of 0 --sudden-death --pairing swiss --pauses-at 2031-05-30T17:00Z --prize {"cents":5}'
    assert command.main([], standalone_mode=False) == {}
    assert command.main(typed.split(), standalone_mode=False) == {
        "best_of": 0,
        "sudden_death": True,
        "pairing": "swiss",
        "pauses_at": datetime.fromisoformat("2031-05-30T17:00Z"),
        "prize": {"cents": 5},
    }
