import gzip
import random
import stat
import struct
import zipfile
import zlib

import pytest

from eights.arena.uploads import BundleError, BundleLimits, read_bundle, read_path, zip_folder
from tests.support.strategies import FIRST_MOVE, zipped

SOURCE = "# Stratégie de Zoë\ndef play(view):\n\treturn view.legal_moves[0]\n"
SMALL = BundleLimits(upload_bytes=5000, unpacked_bytes=10_000, files=3)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_source_is_the_same_however_it_was_saved(encoding, ending):
    saved = SOURCE.replace("\n", ending).encode(encoding)
    assert read_bundle(saved, "a.py").files == {"bot.py": SOURCE.encode()}
    assert read_bundle(zipped({"bot.py": saved}), "a.zip").files == {"bot.py": SOURCE.encode()}


@pytest.mark.parametrize("saved_as", ["koi8-r", "utf-8"])
def test_a_coding_line_is_followed_unless_the_text_was_pasted_as_utf8(saved_as):
    source = "#!/usr/bin/python\r# -*- coding: koi8-r -*-\rNAME = 'восьмёрка'\r"
    assert read_bundle(source.encode(saved_as), None).files["bot.py"].decode() == source.replace("\r", "\n")


@pytest.mark.parametrize("codec", ["nonsense", "zlib", "rot13", "undefined"])
def test_a_coding_line_that_names_no_encoding_is_ignored(codec):
    source = f"# coding: {codec}\n# é\n"
    assert read_bundle(source.encode("cp1252"), None).files["bot.py"].decode() == source


def test_a_zip_from_finder_loses_its_enclosing_folder_and_its_litter():
    names = ["__MACOSX/my bot/._bot.py", "my bot/.DS_Store", "my bot/__pycache__/bot.pyc", "my bot/data/"]
    archive = zipped({"my bot/bot.py": FIRST_MOVE, "my bot/data/w.bin": b"\r\n"} | dict.fromkeys(names, b""))
    assert read_bundle(archive, "my bot.zip").files == {"bot.py": FIRST_MOVE.encode(), "data/w.bin": b"\r\n"}


def test_a_zip_from_windows_may_use_backslashes_and_a_capital():
    archive = zipped({"mine\\Bot.py": FIRST_MOVE, "mine\\data\\w.txt": "1", "mine\\Thumbs.db": ""})
    assert set(read_bundle(archive, None).files) == {"bot.py", "data/w.txt"}


def test_accents_in_names_from_finder_are_as_the_author_types_them():
    archive = zipped({"bot.py": FIRST_MOVE, "cafe__.txt": "1"}).replace(b"cafe__", "cafe\u0301".encode())
    assert "caf\xe9.txt" in read_bundle(archive, None).files


def _link():
    entry = zipfile.ZipInfo("data")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"bot.py": "", "../up.py": ""}), "leads out of the archive"),
        (zipped({"bot.py": "", "a\\..\\..\\up.py": ""}), "leads out of the archive"),
        (zipped({"bot.py": "", "/top.py": ""}), "leads out of the archive"),
        (zipped({"bot.py": "", "C:\\top.py": ""}), "leads out of the archive"),
        (zipped({"bot.py": "", _link(): "elsewhere"}), "'data' is a link"),
        (zipped({"bot.py": "", "./bot.py": ""}), "twice"),
        (zipped({"main.py": ""}), "no bot.py. It holds 'main.py'"),
        (zipped({}), "no bot.py. It holds no files"),
        (zipped({"a/bot.py": "", "b/bot.py": ""}), "more than one bot.py"),
        (zipped({"bot.py": FIRST_MOVE})[:-30], "damaged"),
        (zipped({"bot.py": FIRST_MOVE}, zipfile.ZIP_BZIP2), "deflate"),
        (zipped({"bot.py": "", "zeros": bytes(10_001)}), "unpacks to more than the limit of 10,000 bytes"),
        (zipped(dict.fromkeys(["bot.py", "a", "b", "c"], "")), "limit of 3 files"),
        (zipped({f"{number}/": "" for number in range(31)}), "limit of 3 files"),
        (b"#" * 5001, "larger than the limit of 5,000 bytes"),
        (gzip.compress(b"tar", mtime=0), "gzip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(content, cause):
    with pytest.raises(BundleError, match=cause):
        read_bundle(content, "upload", SMALL)


def test_an_archive_that_understates_its_size_is_not_unpacked():
    true_size = struct.pack("<I", 1_000_000)
    archive = zipped({"bot.py": bytes(1_000_000)}).replace(true_size, struct.pack("<I", 10))
    with pytest.raises(BundleError, match="damaged"):
        read_bundle(archive, None, SMALL)


def test_damage_anywhere_in_an_archive_raises_nothing_but_a_bundle_error():
    archive, dice, refused = zipped({"x/bot.py": FIRST_MOVE, "x/é.txt": "data" * 9}), random.Random(8), 0
    for _ in range(3000):
        damaged = bytearray(archive)
        for _ in range(dice.randint(1, 3)):
            damaged[dice.randrange(4, len(damaged))] = dice.randrange(256)
        try:
            assert "bot.py" in read_bundle(bytes(damaged), None).files
        except BundleError:
            refused += 1
    assert refused > 1000


def test_only_a_presentable_file_name_is_used_in_messages():
    assert read_bundle(b"", "C:\\Users\\me\\my bot.py").main_name == "my bot.py"
    assert read_bundle(b"", "a\0\n.py").main_name == "bot.py"


def test_a_folder_is_read_as_its_zip_would_be(tmp_path):
    (tmp_path / "__pycache__").mkdir()
    for name in ("bot.py", "w.json", ".env", "__pycache__/bot.pyc"):
        (tmp_path / name).write_text("1")
    assert read_path(tmp_path).files == {"bot.py": b"1", "w.json": b"1"}
    assert read_bundle(zip_folder(tmp_path), None) == read_path(tmp_path)


@pytest.mark.parametrize(
    ("code_page", "name"),
    [("cp850", "højde"), ("cp866", "веса"), ("cp932", "表示"), ("cp936", "权重"), ("cp437", "café")],
)
def test_names_in_a_legacy_code_page_are_as_the_source_has_them(code_page, name):
    blank = "_" * len(name.encode(code_page))
    archive = zipped({"bot.py": f"open('{name}.txt')", f"{blank}.txt": "1"})
    archive = archive.replace(f"{blank}.txt".encode(), f"{name}.txt".encode(code_page))
    assert read_bundle(archive, None).files[f"{name}.txt"] == b"1"


def test_a_name_that_is_also_given_in_unicode_is_taken_from_there():
    entry, name = zipfile.ZipInfo("_.txt"), "ø.txt".encode()
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"\x9b.txt")) + name
    assert (
        "ø.txt" in read_bundle(zipped({"bot.py": "", entry: ""}).replace(b"_.txt", b"\x9b.txt"), None).files
    )


def test_installed_packages_are_left_out_whatever_their_folder_is_called(tmp_path):
    own = {"bot.py", "env/__init__.py"}
    installed = [
        "e/pyvenv.cfg",
        "e/lib/a.py",
        "c/conda-meta/a",
        "c/lib/a.py",
        "venv/a.py",
        "node_modules/a/bot.js",
    ]
    for name in [*own, *installed]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert set(read_path(tmp_path).files) == own
    assert set(read_bundle(zipped({f"mine/{name}": "" for name in [*own, *installed]}), None).files) == own
    assert "bot.py" in read_bundle(zipped({"mine/bot.py": "", "mine/pyvenv.cfg": ""}), None).files


def test_a_zip_that_its_packages_make_too_large_is_told_to_leave_them_out():
    archive = zipped({"bot.py": ""} | {f"env/Lib/site-packages/{number}.py": "" for number in range(40)})
    with pytest.raises(BundleError, match=r"limit.*Leave out env"):
        read_bundle(archive, None, SMALL)
