"""Ways to hold memory, for hoard_test.go. Each is an expression that makes one thing to keep; i is the round."""

import gc

IMPORTS = """
import _lsprof, _queue, _sre, _ssl, _thread, _tokenize, _zstd, abc, array, ast, binascii, bz2, codecs, collections
import contextvars, csv, ctypes, datetime, decimal, functools, hashlib, heapq, hmac, io, itertools, json, lzma
import marshal, mmap, operator, os, pickle, pyexpat, random, re, select, string, struct, sys, time, types
import unicodedata, weakref, zlib, zoneinfo
from xml.etree import ElementTree
"""

HELPERS = """
BIG = 1 << 16
def text(i, filler='x'): return f'{i:0100}' + filler * BIG
def data(i): return text(i).encode()
def after(x, *steps):
    for step in steps: step(x)
    return x
def cut(x, where):
    del x[where]
    return x
def drain(x, take, count):
    for _ in range(count): take(x)
    return x
def run(source, name='f'):
    exec(source, names := {})
    return names.pop(name)
def caught(f, *args):
    try: f(*args)
    except Exception as e: return e.with_traceback(None)
def fill(x, n, value=0):
    for k in range(n): setattr(x, f'a{k}', value)
    return x
def halve(x):
    while len(x) > 200: x = x[:len(x) * 2 // 3]
    return x
def used(f, *args):
    f(*args)
    return f
def reader():
    return types.FunctionType((lambda x: x.value).__code__.replace(), {})
def global_reader(i):
    f = types.FunctionType((lambda: value).__code__.replace(), {'value': data(i)})
    f()
    f.__globals__.clear()
    return f
def elements(document):
    found, parser = [], pyexpat.ParserCreate()
    parser.StartElementHandler = lambda *element: found.append(element)
    parser.Parse(document)
    return found
def generator(x): yield x
async def coroutine(x): pass
async def stream(x): yield x
class Plain: pass
class Slotted: __slots__ = 'a', 'b', '__weakref__'
class Mortal:
    def __del__(self): pass
class Text(str): pass
class Three: pass
fill(Three(), 3)
loop = types.SimpleNamespace(get_debug=bool)
noise = random.Random(1).randbytes(BIG)
deflated, bzipped, xzipped = zlib.compress(noise), bz2.compress(noise, 1), lzma.compress(noise, preset=0)
pattern = re._compiler._code(re._parser.parse('(a)[b-y]+(?:c|dd)*'), 0)
"""

# One of each native type, in states that hold memory.
WHOLES = """
f'{i:02}'
f'{i:017}'
f'{i:049}'
f'{i:0200}'
f'é{i}'
f'{i:0100}' + 'a' + 'b'
(f'{i:01000}' + 'a' + 'b').encode()
after('é' * 1000 + str(i), lambda s: s[500])
f'{i:0150}'[:2]
sys.intern(f'name{i}')
Text(i)
b'%d' % i
b'%030d' % i
bytes(33_000)
bytearray(1)
bytearray(1000)
memoryview(bytes(10))
(1 << 70) + i
(1 << 200) + i
(1 << 10_000) + i
complex(i, 1)
range(i)
slice(i)
(i,)
(i,) * 7
[]
[i]
[i] * 8
after([i] * 10, list.clear)
after([i] * 10, lambda x: x.append(0))
cut([i] * 200, slice(160))
{}
{i: i}
dict.fromkeys(range(100))
after({1: i, 2: i, 3: i, 4: i, 5: i, 6: i, 7: i, 8: i}, dict.clear)
{i}
after({i}, set.clear)
frozenset(range(100))
object()
Plain()
Slotted()
Mortal()
fill(Three(), 5)
fill(Plain(), 100)
types.SimpleNamespace(a=i)
types.ModuleType('m')
type('C', (), {})
type('C', (), {'__slots__': [f'a{k}' for k in range(50)]})
abc.ABCMeta('C', (), {})
(x := Slotted(), weakref.ref(x))
weakref.ref(Plain, print)
weakref.proxy(Plain, print)
lambda: i
Plain().__init__
[].append
property(print)
classmethod(print)
super(Plain, Plain())
generator(i)
after(generator(i), next)
after(coroutine(i), lambda c: c.close())
stream(i)
sys._getframe()
ValueError(i)
caught(os.stat, f'/{i}')
ExceptionGroup('', [ValueError()])
iter([i])
iter({i: i}.items())
enumerate(zip('a', 'b'))
map(print, *['a'] * 20)
list[int]
int | list[int]
t'a{i}b'
compile('x + 1', '', 'eval')
used(eval(f'lambda x: x.real + {i}'), 1)
run('def f():\\n' + ' x = f.a + f.b\\n' * 50)
eval(repr(f'a {i}'))
eval(repr(f'a{i}'))
eval(repr(f'a {i:01000}'))
eval(repr(b'%01000d' % i))
eval(repr(tuple(range(300))))
eval(hex(1 << 8000))
ast.literal_eval(hex(1 << 8000))
compile(f'a{i:01000}', '', 'eval').co_names
run(f'def f(): pass\\nlen("a {i:05000}")')
after({}, lambda d: exec(f'a{i:01000} = 1', {}, d))
marshal.loads(marshal.dumps(generator.__code__))
generator.__code__.replace()
ast.parse('x + 1')
array.array('d', range(100))
collections.deque()
collections.deque(range(100))
collections.OrderedDict(a=i)
collections.defaultdict(int, a=i)
after(_queue.SimpleQueue(), lambda q: [q.put(0) for _ in range(100)])
contextvars.ContextVar('v')
after(contextvars.Context(), lambda c: [c.run(contextvars.ContextVar('v').set, k) for k in range(100)]).items()
after(contextvars.Context(), lambda c: c.run(contextvars.ContextVar('v').set, i))
_thread.allocate_lock()
_thread.RLock()
after(_thread._local(), vars)
datetime.datetime(2000, 1, 1)
datetime.timedelta(i)
zoneinfo.ZoneInfo.no_cache('Europe/Paris')
time.gmtime(i)
decimal.Decimal(i)
decimal.Decimal('1' * 1000)
decimal.Context()
functools.partial(print, *range(20))
after(functools._lru_cache_wrapper(max, None, False, tuple), lambda f: [f(i, k) for k in range(50)])
used(functools._lru_cache_wrapper(abs, 10, False, tuple), i)
operator.attrgetter('a.' * 50 + 'a')
operator.itemgetter(*range(50))
operator.methodcaller('a', *range(50))
itertools.product(range(50), repeat=3)
itertools.permutations(range(50))
after(itertools.tee(range(100)), lambda pair: list(pair[0]))
drain(itertools.cycle(range(100)), next, 100)
itertools.chain(*['a'] * 50)
itertools.zip_longest(*['a'] * 50)
random.Random(i)
struct.Struct('bi' * 50)
struct.iter_unpack('b', bytes(1000))
_sre.compile('', 0, pattern, 1, {}, (None, None))
re.match('(a)' * 30, 'a' * 30)
after(re.finditer('(?:(a)|b)*', 'a' * 300), next)
hashlib.md5()
hashlib.sha512()
hashlib.sha3_256()
hashlib.blake2b()
hmac.new(b'k', digestmod='sha256')
io.BytesIO(bytes(1000))
after(io.BytesIO(), lambda f: f.write(bytes(1000)))
io.StringIO('x' * 1000)
after(io.StringIO('é' * 1000), lambda f: [f.read(f.seek(300 + k % 2 * 300) // 300) for k in range(40)])
after(io.BufferedReader(io.BytesIO(b'ab')), lambda f: f.read(1))
after(io.BufferedWriter(io.BytesIO()), lambda f: f.write(b'a'))
after(io.TextIOWrapper(io.BytesIO(b'%d\\n' % i * 2000), 'utf-8'), next)
after(io.TextIOWrapper(io.BytesIO(), 'utf-8'), lambda f: f.write('a' * 4000))
after(csv.reader(['a,' * 1000]), next)
after(csv.writer(types.SimpleNamespace(write=len)), lambda w: w.writerow(['a' * 5000]))
after(pickle.Pickler(types.SimpleNamespace(write=len)), lambda p: p.dump([str(k) for k in range(100)]))
after(pickle.Unpickler(io.BytesIO(pickle.dumps([str(k) for k in range(100)]))), lambda p: p.load())
json.JSONDecoder()
ElementTree.Element('a')
ElementTree.fromstring('<a>' + '<b c="de">fg</b>' * 100 + '</a>')
after(ElementTree.fromstring('<a>' * 50 + '</a>' * 50).iter(), lambda it: drain(it, next, 50))
after(ElementTree.TreeBuilder(), lambda b: b.start('a', {}), lambda b: [b.data('x' * 100) for _ in range(50)])
ElementTree.XMLParser(target=Plain())
after(ElementTree.XMLPullParser(), lambda p: p.feed('<a xmlns="b">' * 100))
pyexpat.ParserCreate()
after(pyexpat.ParserCreate(), lambda p: p.Parse('<a>' * 300))
after(pyexpat.ParserCreate(), lambda p: p.Parse('<a b="' + 'x' * 5000))
after(_tokenize.TokenizerIter(io.StringIO('(' * 50 + 'a ' * 1000).readline, extra_tokens=True), next)
codecs.charmap_build(''.join(map(chr, range(0, 512, 2))))
after(codecs.getincrementaldecoder('euc_jp')(), lambda d: d.decode(b'a' * 100 + b'\\xa4'))
after(zlib.compressobj(), lambda c: c.compress(b'x'))
after(zlib.decompressobj(), lambda d: d.decompress(deflated[:1000]))
after(zlib._ZlibDecompressor(), lambda d: d.decompress(deflated, 1))
after(bz2.BZ2Compressor(1), lambda c: c.compress(noise * 2))
after(bz2.BZ2Decompressor(), lambda d: d.decompress(bzipped, 1))
after(lzma.LZMACompressor(preset=0), lambda c: c.compress(b'x'))
after(lzma.LZMADecompressor(), lambda d: d.decompress(xzipped, 1))
after(_zstd.ZstdCompressor(1), lambda c: c.compress(noise, 1))
after(_ssl.MemoryBIO(), lambda b: b.write(bytes(1000)))
_ssl._SSLContext(_ssl.PROTOCOL_TLS_CLIENT)
after(select.poll(), lambda p: [p.register(k) for k in range(100)])
_lsprof.Profiler()
after(io.TextIOWrapper(io.BytesIO(data(i)), 'utf-8'), lambda f: f.read(BIG), lambda f: f.buffer.truncate(0))
after(zlib._ZlibDecompressor(), lambda d: d.decompress(deflated, BIG - 10))
after(pyexpat.ParserCreate(), lambda p: p.Parse(f'<a{i}>' + text(i)))
mmap.mmap(-1, 10_000)
ctypes.c_int(i)
ctypes.create_string_buffer(10_000)
(ctypes.c_char * 10_000).from_buffer_copy(noise)
"""

# Each of these is made from something large that is then dropped.
REMNANTS = """
text(i)[:100]
text(i)[-100:]
halve(text(i))
halve(data(i))
halve(bytearray(BIG))
text(i, ' ').strip()
text(i, ' ').split()[0]
text(i, '\\n').splitlines()[0]
text(i).partition('x')[0]
text(i).removesuffix('x' * BIG)
text(i).replace('x', '')
text(i).translate({120: None})
('%.100s' % text(i))
format(text(i), '.100')
data(i)[:100]
data(i).rstrip(b'x')
data(i).split(b'x', 1)[0]
data(i).translate(None, b'x')
bytes(memoryview(data(i))[:100])
str(memoryview(data(i))[:100], 'ascii')
text(i, 'é').encode('ascii', 'ignore')
(b'a' * 100 + b'\\xff' * 10_000).decode('ascii', 'ignore')
bytes.fromhex(text(i, ' '))
binascii.a2b_base64(text(i, ' '))
codecs.escape_decode(b'a' * 100 + b'\\\\\\n' * BIG)
unicodedata.normalize('NFC', text(i))[:100]
(1 << 8 * BIG) + (1 << 1000) - (1 << 8 * BIG)
((1 << 8 * BIG) - 1) & ((1 << 1000) - 1)
((1 << 8 * BIG) + (1 << 1000)) ^ (1 << 8 * BIG)
((1 << 8 * BIG) - 1) % (1 << 1000)
(1 << 8 * BIG) >> 8 * BIG - 1000
int.from_bytes(bytes(BIG) + b'1' * 100)
int('0' * BIG + 'f' * 100, 16)
decimal.Decimal('0' * BIG + '1' * 100)
decimal.Decimal('1' * BIG) + 0
cut([0] * 5000, slice(-10))
cut([0] * 5000, slice(10, None))
cut(after(ElementTree.Element('a'), lambda e: e.extend([e] * 10_000)), slice(10, None))
ElementTree.fromstring(f'<a{i} b="c{i}"><!--{text(i)}--></a{i}>')
drain([0] * 5000, lambda x: x.pop(0), 4960)
after([data(i)], list.clear)
after([data(i), 0], lambda x: x.append(0), lambda x: x.pop(0))
after({0: data(i)}, dict.clear)
after({0: data(i), 1: 1}, lambda d: d.update(a=1), lambda d: d.pop(0))
after({data(i)}, set.clear)
after({data(i)}, lambda s: s.update(range(20)), lambda s: s.intersection_update(range(20)))
fill(fill(fill(Three(), 1, data(i)), 20), 1)
cut(bytearray(BIG), slice(-10))
cut(bytearray(BIG), slice(10, None))
drain(bytearray(BIG), lambda x: cut(x, slice(1000)), 65)
cut(array.array('b', bytes(BIG)), slice(-10))
drain(collections.deque(range(5000)), collections.deque.popleft, 4990)
drain(after(_queue.SimpleQueue(), lambda q: [q.put(0) for _ in range(3000)]), lambda q: q.get(), 2999)
after(io.BytesIO(data(i)), lambda f: f.truncate(10))
after(io.BytesIO(data(i)), lambda f: f.truncate(100)).getvalue()
after(io.StringIO(text(i)), lambda f: f.truncate(10))
io.BytesIO(data(i)).read(100)
io.StringIO(text(i, '\\n')).readline()
io.BufferedReader(io.BytesIO(bytes(100))).read(BIG)
io.BufferedReader(io.BytesIO(text(i, '\\n').encode())).readline()
io.TextIOWrapper(io.BytesIO(text(i, '\\n').encode()), 'utf-8').readline()
after(_ssl.MemoryBIO(), lambda b: b.write(data(i)), lambda b: b.read(BIG))
zlib.decompress(zlib.compress(bytes(100)), bufsize=BIG)
re.match(r'\\d+', text(i))[0]
re.findall(rb'\\d+', data(i))
re.sub('x+', '', text(i))
re.split('x+', text(i))
json.loads(f'["{i:0100}", "{text(i)}"]')[0]
list(json.loads(f'{{"{i:0100}": "{text(i)}"}}'))
caught(json.decoder.scanstring, text(i), 0).msg
pickle.loads(pickle.dumps([f'{i:0100}', b'%0100d' % i, text(i)]))[:2]
pickle.loads(pickle.dumps([f'{i:0100}', text(i)], 0))[0]
marshal.loads(marshal.dumps([f'{i:0100}', text(i)]))[0]
struct.unpack_from('100s', data(i))
next(csv.reader([f'{i:0100},' + text(i)]))[0]
next(string.Formatter().parse(f'{i:0100}{{a}}' + text(i)))
caught((f'{{a{i:0100}}}' + text(i)).format)
caught(int, text(i))
caught(float, text(i)[:100])
caught(os.stat, text(i)).strerror
after(caught(os.stat, text(i)), lambda e: setattr(e, 'filename', None))
os.path.split(f'{i:0100}/' + text(i))[0]
eval(f'"a {i}" #' + text(i))
eval(f'"a{i}" #' + text(i))
eval(f'b"a {i}" #' + text(i))
eval(f'lambda a{i}: a{i}.b #' + text(i))
ast.parse(f'a{i}("b") #' + text(i))
caught(compile, f'a{i} b\\n#' + text(i), '', 'exec')
next(_tokenize.TokenizerIter(io.StringIO(f'a{i} #' + text(i)).readline, extra_tokens=True))[1]
elements(f'<a{i} b="c{i}">' + text(i))
used(reader(), type('C', (), {'value': data(i)})())
used(reader(), fill(type('C', (), {'value': 0, 'other': data(i)})(), 1))
global_reader(i)
type('C', (), {'value': data(i)})().value[:10]
weakref.ref(fill(Plain(), 1, data(i)))
fill(Mortal(), 1, data(i)) and None
after(generator(data(i)), list)
after(iter([data(i)]), list)
sys.intern(text(i)) and None
hashlib.sha256(data(i))
mmap.mmap(-1, BIG) and None
"""

# These are whole too. They come last, since what they import makes every later measurement slower.
LATE = """
__import__('typing').TypeVar('T')
__import__('_asyncio').Future(loop=loop)
"""

names = {}
kept = []


def cases():
    exec(IMPORTS + HELPERS, names)
    return [REMNANTS.strip().splitlines(), WHOLES.strip().splitlines() + LATE.strip().splitlines()]


def prepare(expression):
    """Drop what was kept, and run the expression once, since it may import something or fill a cache."""
    global make
    kept.clear()
    make = eval(f"lambda i: ({expression})", names)
    make(0)
    gc.collect()
    gc.collect()  # the first ran finalizers


def hoard(rounds):
    for i in range(len(kept), rounds):
        kept.append(make(i))
