"""The modules that a strategy may import. A sandbox can't open files, so it gets them all beforehand."""

import importlib
import time

OFFERED = frozenset(
    """
    __future__ abc array base64 binascii bisect cmath collections collections.abc contextlib copy csv
    dataclasses datetime decimal enum fractions functools graphlib gzip hashlib heapq io itertools
    json logging math numbers operator os os.path pathlib pickle pprint queue random re statistics string
    struct sys textwrap time tomllib traceback types typing warnings weakref zipfile zlib
    eights eights.learning
    argparse ast atexit builtins calendar codecs colorsys configparser contextvars difflib errno fnmatch gc
    getopt glob hmac inspect keyword locale reprlib secrets shlex unicodedata uuid
    numpy numpy.char numpy.dtypes numpy.exceptions numpy.fft numpy.lib numpy.lib.stride_tricks numpy.linalg
    numpy.ma numpy.polynomial numpy.random numpy.rec numpy.strings numpy.typing
    """.split()  # noqa: SIM905
)

_LOADED_ON_FIRST_USE = """
    _ast_unparse _strptime _pylong _colorize annotationlib copyreg gettext linecache shutil tokenize
    encodings.ascii encodings.cp437 encodings.cp1250 encodings.cp1251 encodings.cp1252 encodings.latin_1
    encodings.iso8859_15 encodings.mac_roman encodings.raw_unicode_escape encodings.unicode_escape
    encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be encodings.utf_16_le encodings.utf_32
    numpy.core numpy.core.multiarray numpy.core.numeric numpy.random._pickle
    """.split()  # noqa: SIM905
"""What offered modules import only when they are called, on one version of Python or another."""


def preload() -> None:
    for name in sorted(OFFERED):
        importlib.import_module(name)
    for name in _LOADED_ON_FIRST_USE:
        try:
            importlib.import_module(name)
        except ImportError:
            continue
    eights = importlib.import_module("eights")
    for name in eights.__all__:
        getattr(eights, name)
    time.localtime()
