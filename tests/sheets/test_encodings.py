# ruff: noqa: RUF001 (letters of many scripts are meant)

import pytest

from eights_service.config.limits import Limits
from eights_service.model.errors import Invalid
from eights_service.sheets.encodings import clean_encoding
from eights_service.sheets.rosters import read_roster
from eights_service.sheets.tables import ReadingOptions

# Single given names and surnames, as one is the least that a file can show of its encoding.
OTHERS = {
    "windows-1250": "Łukasz Paweł Bąk Sęk Zięba Woźniak Kamiński Żak Śliwa Dvořák Jiří Čech Kučera Vodička "
    "Vlček Němec Kubáň Martinů Naďa Šťastný Ľubomír Erdős Szűcs Győző Kovačić Petrović Đorđe Ştefan Năstase",
    "windows-1251": "Иван Ян Ли Олексій Їжак",
    "gbk": "王芳 李娜 张三丰 欧阳明",
    "windows-1253": "Νίκος Ζωή",
    "windows-1254": "Yılmaz Aslı Doğan Şahin İpek",
    "windows-1257": "Bērziņš Eglė Žukauskas",
    "mac-roman": "José Müller Søren",
    "cp850": "René Jürgen Núñez",
}
WESTERN = (
    "José Núñez Peña Zoë Müller Weiß Åsa Håkan Søren Bjørn Møller Østby Sæther Hélène Geneviève Lefèvre "
    "Anaïs François Benoît João Simões Gonçalves Conceição Inês Nicolò Ángel Mª Élodie MÜLLER Väinö "
    "Agnès Jääskeläinen"
)


def names_in(text, saved_as, encoding=None):
    options = ReadingOptions(encoding and clean_encoding(encoding))
    return [each.name for each in read_roster(text.encode(saved_as), Limits(), options).people]


@pytest.mark.parametrize("encoding", OTHERS)
def test_another_code_page_is_refused_until_it_is_named(encoding):
    for name in OTHERS[encoding].split():
        with pytest.raises(Invalid, match=r"\?encoding="):
            pytest.fail(f"{name} was read as {names_in('name' + chr(10) + name, encoding)}")
        assert names_in(f"name\n{name}", encoding, encoding) == [name]


@pytest.mark.parametrize("name", WESTERN.split())
def test_western_names_need_no_encoding_named(name):
    assert names_in(f"name\n{name}\n", "cp1252") == [name]


def test_one_unusual_name_among_western_ones_is_believed():
    names = [*WESTERN.split(), "Cantù", "Guðrún"]
    assert names_in("\n".join(["name", *names]), "cp1252") == names


def test_the_refusal_shows_how_each_encoding_would_read():
    with pytest.raises(Invalid, match=r"'Łukasz Bąk' with \?encoding=windows-1250"):
        names_in("name;email\nŁukasz Bąk;l@example.edu\n", "cp1250")


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("Imię;Nazwisko\nPaweł;Bąk", "cp1250", "Paweł Bąk"),
        ("Имя;Фамилия\nИван;Ли", "cp1251", "Иван Ли"),
        ("学号,姓名\n007,王芳", "gbk", "王芳"),
    ],
)
def test_headings_can_tell_the_code_page(text, encoding, name):
    assert names_in(text, encoding) == [name]


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_not_garbled_by_a_wrongly_named_code_page(saved_as):
    assert names_in("name\nPaweł", saved_as, "windows-1250") == ["Paweł"]


@pytest.mark.parametrize("name", ["", "klingon", "rot13", "unicode_escape", "utf-7", "a\x00"])
def test_only_an_encoding_of_text_files_may_be_named(name):
    with pytest.raises(ValueError, match="such as utf-8"):
        clean_encoding(name)
