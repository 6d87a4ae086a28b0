"""A sandbox can open no file, so whatever a module loads on first use must already be there."""

import re
from pathlib import Path

import pytest

from eights.arena.uploads.python.offered import OFFERED
from tests.support.strategies import answer_of, doing

USES = {
    "__future__": "__future__.annotations",
    "abc": "abc.ABCMeta('A', (), {})()",
    "argparse": "argparse.ArgumentParser().parse_args(), argparse.ArgumentParser().format_help()",
    "ast": "ast.literal_eval('[1]'), ast.unparse(ast.parse('a'))",
    "atexit": "atexit.register(int)",
    "builtins": "builtins.len('a')",
    "calendar": "calendar.month(2000, 1)",
    "codecs": "codecs.decode(b'a', 'cp1252')",
    "colorsys": "colorsys.rgb_to_hsv(1, 0, 0)",
    "configparser": "configparser.ConfigParser().read('none.ini') == []",
    "contextvars": "contextvars.ContextVar('a').set(1)",
    "difflib": "difflib.get_close_matches('draw', ['draws'])",
    "errno": "errno.EPERM",
    "fnmatch": "fnmatch.filter(view.hand, '8?')",
    "gc": "gc.collect() is not None",
    "getopt": "getopt.getopt(['-a'], 'a')",
    "glob": "glob.glob('*.py')",
    "hmac": "hmac.digest(b'k', b'x', 'sha256')",
    "inspect": "inspect.signature(play), inspect.getsource(play), inspect.stack()",
    "keyword": "keyword.iskeyword('pass')",
    "locale": "locale.getpreferredencoding()",
    "reprlib": "reprlib.repr(view.hand)",
    "secrets": "secrets.choice(view.hand), secrets.token_hex()",
    "shlex": "shlex.split('a b')",
    "unicodedata": "unicodedata.name('♠')",
    "uuid": "uuid.uuid4(), uuid.uuid5(uuid.NAMESPACE_DNS, 'a')",
    "array": "array.array('i', [1]).tobytes()",
    "base64": "base64.b85decode(base64.b85encode(b'x')) + base64.b32encode(b'x')",
    "binascii": "binascii.crc32(b'x')",
    "bisect": "bisect.bisect([1], 2)",
    "cmath": "cmath.sqrt(-1)",
    "collections": "collections.Counter('aab').most_common(1), collections.namedtuple('P', 'x')(1)",
    "collections.abc": "isinstance([], collections.abc.Sequence)",
    "contextlib": "contextlib.ExitStack().close() is None",
    "copy": "copy.deepcopy(view) == view",
    "csv": "csv.Sniffer().sniff('a;b\\n1;2')",
    "dataclasses": "dataclasses.asdict(dataclasses.make_dataclass('D', [('x', int)], slots=True)(1))",
    "datetime": "datetime.datetime.strptime('May 01', '%B %y').strftime('%c'), datetime.datetime.now()",
    "decimal": "decimal.Decimal(2).sqrt()",
    "eights": "eights.Game(3, 'pesten').play_out_round(), view.to_json(), repr(view)",
    "eights.learning": "eights.learning.encode(view).any(), eights.learning.action_mask(view).any()",
    "enum": "enum.Flag('F', 'A B').A",
    "fractions": "f\"{fractions.Fraction('1/3') ** 2}\"",
    "functools": "functools.singledispatch(str).register(int, str)(1), functools.cache(str)(1)",
    "graphlib": "list(graphlib.TopologicalSorter({1: [2]}).static_order())",
    "gzip": "gzip.decompress(gzip.compress(b'x'))",
    "hashlib": "[hashlib.new(name, b'x').digest() for name in ('md5', 'sha256', 'sha3_256', 'blake2b')]",
    "heapq": "heapq.nlargest(1, [1, 2])",
    "io": "[io.TextIOWrapper(io.BytesIO(b''), name) for name in ('ascii', 'latin-1', 'utf-16', 'utf-8-sig')]",
    "itertools": "list(itertools.permutations('ab'))",
    "json": "json.loads(json.dumps(view.to_json(), indent=1).encode())",
    "logging": "logging.basicConfig(format='%(asctime)s %(message)s'), logging.error('x', stack_info=True)",
    "math": "math.factorial(20_000) // math.factorial(9_000)",
    "numbers": "isinstance(1, numbers.Real)",
    "operator": "operator.add(1, 2)",
    "os": "os.getcwd(), os.urandom(1), os.environ.get('DEBUG')",
    "os.path": "os.path.realpath('bot.py')",
    "pathlib": "list(pathlib.Path.cwd().glob('*.py'))",
    "pickle": "[pickle.loads(pickle.dumps({'é', b'x'}, protocol)) for protocol in range(6)]",
    "pprint": "pprint.pformat(view.to_json())",
    "queue": "queue.PriorityQueue().put(1) is None",
    "random": "random.choices('ab', [1, 2]), random.gauss(0, 1), random.Random('x').sample('ab', 2)",
    "re": "re.sub(r'\\N{DIGIT ONE}', r'\\g<0>', '1')",
    "statistics": "statistics.stdev([1, 2]), statistics.NormalDist().samples(2)",
    "string": "string.Template('$a').substitute(a=1), string.Formatter().format('{}', 1)",
    "struct": "struct.pack('i', 1)",
    "sys": "sys.setrecursionlimit(2000), sys.stdout.buffer.write(b'x'), sys.stderr.flush()",
    "textwrap": "textwrap.fill('a b')",
    "time": "time.sleep(0.001), time.process_time(), time.perf_counter(), time.strptime('2000', '%Y')",
    "tomllib": "tomllib.loads('a = 1979-05-27')",
    "traceback": "'traceback.format_stack' in traceback.format_stack()[-1]",
    "types": "types.SimpleNamespace(a=1)",
    "typing": "typing.NamedTuple('N', [('x', 'int')])(1), typing.get_type_hints(play)",
    "warnings": "warnings.warn('careful') is None",
    "weakref": "weakref.ref(play)(), weakref.finalize(play, int)",
    "zipfile": "zipfile.ZipFile(io.BytesIO(), 'w', zipfile.ZIP_DEFLATED).writestr('é', 'x') is None",
    "zlib": "zlib.compress(b'x')",
    "numpy": "numpy.unique([1]), numpy.median([1]), numpy.percentile([1], 5), repr(numpy.eye(2).std(0)),"
    " numpy.ones((400, 400)) @ numpy.ones((400, 400)), numpy.einsum('i,i', [1], [1]), numpy.log(0),"
    " numpy.finfo(float), str(numpy.dtype([('a', int)])), numpy.genfromtxt(['1 2'])",
    "numpy.char": "numpy.char.upper(['a'])[0]",
    "numpy.dtypes": "numpy.dtypes.StringDType() is not None",
    "numpy.exceptions": "numpy.exceptions.AxisError",
    "numpy.fft": "numpy.fft.fft([1, 2]).any()",
    "numpy.lib": "numpy.lib.NumpyVersion(numpy.__version__)",
    "numpy.lib.stride_tricks": "numpy.lib.stride_tricks.sliding_window_view([1, 2], 1).any()",
    "numpy.linalg": "numpy.linalg.svd(numpy.eye(99)), numpy.linalg.solve(numpy.eye(2), [1, 1])",
    "numpy.ma": "numpy.ma.masked_less([1, 2], 2).mean()",
    "numpy.polynomial": "numpy.polynomial.Polynomial.fit([0, 1], [0, 1], 1)",
    "numpy.random": "numpy.random.default_rng().dirichlet([1, 1]), numpy.random.permutation(3)",
    "numpy.rec": "numpy.rec.fromarrays([[1]], names='a').a[0]",
    "numpy.strings": "numpy.strings.str_len(['a'])[0]",
    "numpy.typing": "numpy.typing.NDArray[numpy.int8]",
}


@pytest.mark.parametrize("module", sorted(OFFERED))
def test_an_offered_module_works_in_the_sandbox(upload, module):
    bot = upload(doing(f"result = {USES[module]}\nassert result", f"import {module}, io"))
    assert answer_of(bot) == "KD"
    assert "Error" not in bot.log


def test_the_docs_list_exactly_the_offered_modules():
    page = (Path(__file__).parents[4] / "docs" / "bots.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*", page.split("### Modules")[1].split("\n#")[0], re.MULTILINE)
    assert set(re.findall(r"`([\w.]+)`", "".join(rows))) == OFFERED
