"""Native objects in the middle of their work, for template_natives_test.go.

A case is `make => go on`. The first expression runs before freezing, and the second afterwards, with the result as x.
"""

# ruff: noqa: E501  (a case is one line)

import gc

IMPORTS = """
import _asyncio, _blake2, _hmac, _interpchannels, _interpqueues, _interpreters, _lsprof, _md5, _multiprocessing, _queue
import _sha1, _sha2, _sha3, _ssl, _string, _symtable, _thread, _tokenize, _zstd
import abc, array, ast, asyncio, atexit, bz2, codecs, collections, contextvars, csv, ctypes, datetime, decimal
import faulthandler, functools, gc, hashlib, hmac, io, itertools, json, locale, lzma, mmap, operator, os, pickle, pyexpat
import random, re, select, signal, socket, ssl, struct, sys, threading, time, types, typing, unicodedata, warnings
import zlib, zoneinfo
from xml.etree import ElementTree
"""

HELPERS = """
def after(x, *steps):
    for step in steps: step(x)
    return x
def begun(x): return after(iter(x), next)
def put(x, key, value): x[key] = value
def caught(f, *args):
    try: return f(*args)
    except Exception as e: return type(e).__name__, str(e)
def fed(h): return after(h, lambda h: h.update(b'a' * 200))
def finish(h, *size): return after(h, lambda h: h.update(b'b')).hexdigest(*size)
def with_view(x, view): return x, view(x)
def pem(name): return '/certificates/' + name + '.pem'
def tls_pair(client, server):
    a, b = ssl.MemoryBIO(), ssl.MemoryBIO()
    return client.wrap_bio(a, b, server_hostname='localhost'), server.wrap_bio(b, a, server_side=True)
def contexts():
    server = after(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), lambda c: c.load_cert_chain(pem('server')))
    return ssl.create_default_context(cafile=pem('ca')), server
def shake(ends):
    for end in ends * 3: caught(end.do_handshake)
    return ends
def profiled():
    p = _lsprof.Profiler()
    p.enable(); begun('ab'); p.disable()
    return p
def calls(entries): return [(getattr(e.code, 'co_name', e.code), e.callcount, calls(getattr(e, 'calls', 0) or [])) for e in entries]
def expat():
    found, p = [], pyexpat.ParserCreate(namespace_separator=' ')
    p.StartElementHandler = lambda *element: found.append(element)
    return p, found
class Loop:
    def __init__(self): self.ready = []
    def get_debug(self): return False
    def call_soon(self, f, *args, context=None): self.ready.append((f, args))
    def run(self):
        while self.ready:
            f, args = self.ready.pop(0)
            f(*args)
async def doubled(future): return 2 * await future
def waiting(loop):
    future = _asyncio.Future(loop=loop)
    task = _asyncio.Task(doubled(future), loop=loop)
    running(loop)
    return loop, future, task, _asyncio.Task(doubled(future), loop=loop)
def running(loop):
    asyncio._set_running_loop(loop)
    try: loop.run()
    finally: asyncio._set_running_loop(None)
async def stream(): yield 1
class Point(ctypes.Structure): _fields_ = [('x', ctypes.c_int), ('y', ctypes.c_int)]
class Line(ctypes.Structure): _fields_ = [('a', Point), ('b', Point)]
class Either(ctypes.Union): _fields_ = [('i', ctypes.c_int), ('c', ctypes.c_char)]
class Shape(abc.ABC): pass
Pair = collections.namedtuple('Pair', 'a b')
type Alias[T: int, *Ts, **P] = list[T]
text = b''.join(b'%d ' % (i * i) for i in range(5000))
deflated, bzipped, xzipped = zlib.compress(text), bz2.compress(text), lzma.compress(text, preset=0)
zstd = _zstd.ZstdCompressor().compress(text, 2)
"""

COPIED = r"""
begun(array.array('i', [1, 2, 3])) => list(x)
with_view(array.array('b', [1, 2]), memoryview) => put(x[1], 0, 9), x[0], caught(x[0].append, 1)
ast.parse('a + 1') => ast.dump(x), ast.BinOp._field_types
after(Shape, lambda c: c.register(int)) => isinstance(1, x), isinstance('', x)
waiting(Loop()) => x[1].set_result(4), running(x[0]), x[2].result(), x[3].result()
after(_asyncio.Future(loop=Loop()), lambda f: f.set_result(1)).__await__() => caught(next, x)
atexit.register(int) => atexit._ncallbacks()
anext(stream(), 0) => caught(x.send, None)
begun(zip('abc', 'def')), begun(map(max, 'ab', 'ba', 'cc')), begun(filter(None, 'abc')) => [*map(list, x)]
codecs.charmap_build('abc' + ''.join(map(chr, range(300, 553)))) => codecs.charmap_encode('ca', 'strict', x)
collections.defaultdict(list, a=[1]) => x['b'], x
with_view(collections.deque('abc', 3), begun) => list(x[1]), x[0].append('d'), x[0]
begun(reversed(collections.deque('abc'))) => list(x)
Pair(1, 2), Pair.b => x[0].b, x[1].__get__(x[0])
begun(collections.OrderedDict(a=1, b=2, c=3).items()) => list(x)
with_view(collections.OrderedDict(a=1, b=2), lambda d: {'it': begun(d)}) => x[0].move_to_end('a'), caught(next, x[1]['it'])
after(with_view(collections.OrderedDict(a=1, b=2), begun), lambda x: x[0].move_to_end('a')) => caught(next, x[1])
with_view(collections.OrderedDict(a=1), lambda d: (d.keys(), d.values(), d.items())) => put(x[0], 'b', 2), x[1]
with_view(contextvars.ContextVar('v'), lambda v: (v.set(1), v.set(2))) => x[0].get(), x[0].reset(x[1][1]), x[0].get()
after(contextvars.Context(), lambda c: [c.run(contextvars.ContextVar('v').set, k) for k in range(99)]) => sum(x.values())
begun(after(contextvars.Context(), lambda c: [c.run(contextvars.ContextVar('v').set, 1) for _ in 'abc']).values()) => list(x)
contextvars.Token.MISSING, functools.Placeholder, typing.NoDefault, unicodedata.ucd_3_2_0, socket.CAPI => x[1:3], x[3].category('a')
begun(csv.reader(['a;b', 'c;"d', 'e"'], delimiter=';')) => list(x), x.line_num
with_view(io.StringIO(), lambda f: after(csv.writer(f), lambda w: w.writerow('ab'))) => x[1].writerow('c'), x[0].getvalue()
with_view(Line(), lambda l: l.b) => setattr(x[1], 'y', 7), x[0].b.y, ctypes.addressof(x[1]) - ctypes.addressof(x[0])
with_view(Line(), lambda l: memoryview(l.b).cast('B')) => put(x[1], 4, 7), x[0].b.y, bytes(x[1])
with_view(bytearray(16), lambda b: Point.from_buffer(memoryview(b)[2:], 4)) => setattr(x[1], 'x', -1), x[0]
with_view((ctypes.c_int * 3)(1, 2, 3), ctypes.pointer) => put(x[1].contents, 1, 9), list(x[0])
Either(65), ctypes.py_object([1]), Point.y, ctypes.CFUNCTYPE(None)() => x[0].c, x[1].value, x[2].offset
datetime.datetime(2000, 1, 2, tzinfo=datetime.timezone(datetime.timedelta(hours=1))), datetime.time(1) => x
datetime.date(2000, 1, 2).isocalendar() => x
zoneinfo.ZoneInfo('Europe/Paris') => x is zoneinfo.ZoneInfo('Europe/Paris'), x.utcoffset(datetime.datetime(2020, 7, 1))
decimal.Decimal('1.' + '3' * 50), decimal.localcontext(prec=5) => x[1].__enter__().prec, x[0] + 1, x[1].__exit__(0, 0, 0)
with_view(decimal.Context(prec=2), lambda c: c.flags) => x[0].divide(1, 3), x[1][decimal.Inexact]
[fed(hashlib.new(name)) for name in ('md5', 'sha1', 'sha256', 'sha512', 'sha3_256', 'blake2b')] => [*map(finish, x)]
[*map(fed, (_md5.md5(), _sha1.sha1(), _sha2.sha224(), _sha2.sha256(), _sha2.sha384(), _sha2.sha512()))] => [*map(finish, x)]
[*map(fed, (_sha3.sha3_224(), _sha3.sha3_256(), _sha3.sha3_384(), _sha3.sha3_512()))] => [*map(finish, x)]
[*map(fed, (_sha3.shake_128(), _sha3.shake_256(), hashlib.shake_128()))] => [finish(h, 8) for h in x]
[*map(fed, (_blake2.blake2b(key=b'k'), _blake2.blake2s(), _blake2.blake2s(salt=b's')))] => [*map(finish, x)]
fed(hmac.new(b'k', digestmod='sha256')), fed(_hmac.new(b'k', digestmod='md5')) => [*map(finish, x)]
begun(ElementTree.fromstring('<a><b>c</b><d e="f"/></a>').iter()) => [*map(ElementTree.tostring, x)]
after(ElementTree.TreeBuilder(), lambda b: b.start('a', {}), lambda b: b.data('b')) => x.data('c'), x.end('a').text
ElementTree.XMLParser() => x.feed('<a xmlns="b">c</a>'), ElementTree.tostring(x.close())
expat() => x[0].Parse('<a xmlns="b" c="d"/>', True), x[1]
after(expat()[0], lambda p: caught(p.Parse, '<a>\n</b>')) => x.ErrorCode, x.ErrorLineNumber, caught(x.Parse, '')
begun(_string.formatter_parser('a{b}c{d}')), _string.formatter_field_name_split('a.b[0]')[1] => [*map(list, x)]
after(functools.lru_cache(2)(repr), lambda f: [f(k) for k in (1, Pair, 1)]) => x(Pair), x(2), x.cache_info()
functools.partial(max, 1), functools.cmp_to_key(operator.sub)(1) => x[0](2), x[1].obj
with_view(io.BytesIO(b'abc'), io.BytesIO.getbuffer) => put(x[1], 0, 65), x[0].getvalue(), caught(x[0].write, b'long')
after(io.BytesIO(), lambda f: f.write(b'a' * 64), io.BytesIO.getvalue) => x.seek(0), x.write(b'b'), x.getvalue()
begun(io.StringIO('é\nb\n')) => x.write('c'), x.getvalue()
begun(io.TextIOWrapper(io.BufferedReader(io.BytesIO('a\né\n'.encode('utf-16'))), 'utf-16')) => x.read()
after(io.TextIOWrapper(io.BufferedWriter(io.BytesIO()), 'utf-8'), lambda f: f.write('a')) => x.flush(), x.buffer.raw.getvalue()
after(io.BufferedRandom(io.BytesIO(b'abc')), lambda f: f.read(1)) => x.write(b'x'), x.seek(0), x.read()
after(io.BufferedRWPair(io.BytesIO(b'ab'), io.BytesIO()), lambda f: f.read(1)) => x.read()
after(io.IncrementalNewlineDecoder(None, True), lambda d: d.decode('a\r')) => x.decode('\nb'), x.newlines
after(open(pem('ca')), next, lambda f: f.close()) => x.closed, x.name, caught(x.read)
[*map(begun, (itertools.product('ab', 'c'), itertools.combinations('abc', 2), itertools.permutations('ab')))] => [*map(list, x)]
[*map(begun, (itertools.combinations_with_replacement('ab', 2), itertools.accumulate('abc')))] => [*map(list, x)]
[*map(begun, (itertools.starmap(max, ['ab', 'cd']), itertools.chain('ab', 'c'), itertools.batched('abc', 2)))] => [*map(list, x)]
[*map(begun, (itertools.zip_longest('a', 'bc'), itertools.pairwise('abc'), itertools.islice('abcd', 3)))] => [*map(list, x)]
[*map(begun, (itertools.count(), itertools.cycle('ab'), itertools.repeat(1, 2)))] => [*map(next, x)]
[begun(f(str.isupper, 'ABcdE')) for f in (itertools.dropwhile, itertools.takewhile, itertools.filterfalse)] => [*map(list, x)]
begun(itertools.compress('abc', [1, 0, 1])), *after(itertools.tee(range(99)), lambda t: next(t[0])) => [*map(list, x)]
with_view(itertools.groupby('aab'), next) => list(x[1][1]), next(x[0])[0]
json.JSONDecoder(), json.encoder.c_make_encoder({}, str, repr, None, ':', ',', 0, 0, 1) => x[0].decode('[1]'), x[1]([1], 0)
locale.setlocale(locale.LC_CTYPE, 'C') => locale.setlocale(locale.LC_CTYPE)
profiled() => calls(x.getstats())
after(codecs.getincrementaldecoder('euc_jp')(), lambda d: d.decode(b'\xa4')) => x.decode(b'\xa2')
after(codecs.getincrementalencoder('iso2022_jp')(), lambda e: e.encode('あ')) => x.encode('a', True), x.codec.encode('a')
codecs.getreader('gbk')(io.BytesIO(b'ab')), codecs.getwriter('gbk')(io.BytesIO()) => x[0].read(), x[1].write('a')
after(_multiprocessing.SemLock(0, 1, 1, 'a', True), lambda l: l.acquire()) => x._is_mine(), x.release(), x._get_value()
operator.itemgetter(1), operator.attrgetter('real.imag'), operator.methodcaller('upper') => x[0]('ab'), x[1](1), x[2]('a')
(f := io.BytesIO()), (v := [[k] for k in range(50)]), after(pickle.Pickler(f), lambda p: p.dump(v)) => x[2].dump(x[1][::-1]), x[0].getvalue()
after(pickle.Unpickler(io.BytesIO(pickle.dumps(['a']) + b'h\0.')), lambda u: u.load()) => x.load()
pickle.Pickler(io.BytesIO()).memo, pickle.Unpickler(io.BytesIO()).memo => x[0].copy(), x[1].copy()
with_view(bytearray(b'ab'), pickle.PickleBuffer) => put(x[0], 0, 65), bytes(x[1])
with_view(os.scandir('/certificates'), list) => list(x[0]), sorted((e.name, e.is_file()) for e in x[1])
after(_queue.SimpleQueue(), lambda q: [q.put(k) for k in 'abc'], lambda q: q.get()) => x.get(), x.qsize()
random.seed(1) => random.random()
after(random.Random(1), random.Random.random) => x.random()
after(random.Random(), lambda r: r.setstate(random.Random(2).getstate())) => x.random()
after(select.poll(), lambda p: p.register(1)) => x.unregister(1), caught(x.unregister, 1)
after(select.epoll(), lambda e: e.close()) if sys.platform == 'linux' else None => x and x.closed
after(socket.socketpair(), lambda pair: [s.close() for s in pair]) => x[0].fileno(), caught(x[0].recv, 1)
with_view(mmap.mmap(-1, 10), lambda m: (iter(m), m.close())) => x[0].closed
(seen := []), signal.signal(signal.SIGUSR1, lambda *_: seen.append(1)) => signal.raise_signal(signal.SIGUSR1), x[0]
faulthandler.register(signal.SIGUSR2, 2) => faulthandler.unregister(signal.SIGUSR2)
(phases := []), gc.callbacks.append(lambda phase, _: phases.append(phase)) => x[0].clear(), gc.collect() * 0, x[0][:2]
re.match('(a)(b)?', 'ac'), begun(re.finditer('é.', 'éaébéc')) => x[0].groups(), x[0].re.findall('aab'), [m[0] for m in x[1]]
with_view(bytearray(b'a a a'), lambda b: begun(re.finditer(b'a', b))) => put(x[0], 2, 98), [m.start() for m in x[1]]
re._compile_template(re.compile('(a)'), r'\1b') => type(x).__name__, re.sub('(a)', r'\1b', 'a')
contexts() => shake(tls_pair(*x))[0].getpeercert()['subject'], x[0].load_verify_locations(pem('crl')), x[0].cert_store_stats()
shake(tls_pair(*contexts()))[0]._sslobj.get_verified_chain() => [c.get_info()['subject'] for c in x]
after(ssl.MemoryBIO(), lambda b: b.write(b'abc'), lambda b: b.read(1)) => x.write(b'd'), x.read()
struct.Struct('<hi') => x.pack(1, 2)
with_view(bytearray(b'abc'), lambda b: begun(struct.iter_unpack('b', b))) => put(x[0], 2, 0), list(x[1])
_symtable.symtable('def f(a): pass', '', 'exec') => x.children[0].varnames
after(threading.Lock(), lambda l: l.acquire()), after(threading.RLock(), lambda l: l.acquire()) => x[0].locked(), x[1].release()
after(threading.local(), lambda l: setattr(l, 'a', 1)) => x.a
after(threading.Thread(target=int), lambda t: t.start(), lambda t: t.join()) => x.is_alive(), x.join()
threading.Thread(target=int) => x.start(), x.join(), x.is_alive()
after(_tokenize.TokenizerIter(io.StringIO('a').readline, extra_tokens=True), list) => list(x)
Alias, Alias.__type_params__[2].args, Alias.__type_params__[2].kwargs => x[0].__value__, x[0].__type_params__[0].__bound__, x
typing.TypeVar('T', bound=int).evaluate_bound => x(1)
zlib.compressobj(zdict=b'abc') => zlib.decompressobj(zdict=b'abc').decompress(x.compress(b'abcd') + x.flush())
with_view(zlib.compressobj(), lambda c: c.compress(text) + c.flush(2)) => zlib.decompress(x[1] + x[0].compress(text) + x[0].flush()) == text * 2
after(zlib.compressobj(), lambda c: c.flush()) => caught(x.compress, b'a')
with_view(zlib.decompressobj(), lambda d: d.decompress(deflated[:999])) => x[1] + x[0].decompress(deflated[999:]) == text
with_view(zlib._ZlibDecompressor(), lambda d: d.decompress(deflated, 9)) => x[1] + x[0].decompress(b'') == text
bz2.BZ2Compressor(1), lzma.LZMACompressor(preset=0) => [c.compress(b'abc') + c.flush() for c in x]
after(bz2.BZ2Compressor(1), lambda c: c.flush()) => caught(x.flush)
bz2.BZ2Decompressor(), lzma.LZMADecompressor() => x[0].decompress(bzipped) == x[1].decompress(xzipped) == text, x[1].check
after(lzma.LZMADecompressor(), lambda d: d.decompress(xzipped + b'a')) => x.eof, x.unused_data, x.check
with_view(_zstd.ZstdDict(text, is_raw=True), lambda d: after(_zstd.ZstdCompressor(zstd_dict=d), lambda c: c.compress(b'a', 2))) => x[1].compress(text[:99], 2)
_zstd.ZstdDecompressor() => x.decompress(zstd) == text
"""

# Each is `make => the path from it, its class, what it is`. The obstacle may be no object.
REFUSED = """
open(pem('ca'), 'rb', 0) => , _io.FileIO, an open file
{'db': [socket.socketpair()]} => ["db"][0][0], socket.socket, an open socket
select.epoll() => , select.epoll, an open selector
begun(os.scandir('/certificates')) => , posix.ScandirIterator, an open directory
mmap.mmap(-1, 10) => , mmap.mmap, an open memory map
after(threading.Thread(target=threading.Event().wait, daemon=True), lambda t: t.start())._os_thread_handle => , _thread._ThreadHandle, a running thread
tls_pair(*contexts())[0] => ._sslobj, _ssl._SSLSocket, a TLS connection
after(zlib.compressobj(), lambda c: c.compress(b'a')) => , zlib.Compress, in the middle of a compressed stream
after(bz2.BZ2Compressor(1), lambda c: c.compress(b'a')) => , _bz2.BZ2Compressor, in the middle of a compressed stream
after(lzma.LZMADecompressor(), lambda d: d.decompress(xzipped[:99])) => , _lzma.LZMADecompressor, in the middle of a compressed stream
after(_zstd.ZstdCompressor(), lambda c: c.compress(b'a')) => , _zstd.ZstdCompressor, in the middle of a compressed stream
after(pyexpat.ParserCreate(), lambda p: p.Parse('<a>')) => , pyexpat.xmlparser, in the middle of an XML document
begun(_tokenize.TokenizerIter(io.StringIO('a').readline, extra_tokens=True)) => , _tokenize.TokenizerIter, a tokenizer that has not finished
after(_lsprof.Profiler(), lambda p: p.enable()) => , _lsprof.Profiler, a running profiler
_interpchannels.create(1) => , _interpchannels.ChannelID, a channel between interpreters
_interpqueues.create(0, 1, 1) => , , a queue or channel between interpreters
os.open(pem('ca'), os.O_RDONLY) => , , descriptor 3 open
"""

names = {"__name__": "natives"}
exec(IMPORTS + HELPERS, names)
kept = {}


def parse(table):
    return [line.split(" => ") for line in table.strip().splitlines()]


def make_all():
    for make, _ in parse(COPIED):
        kept[make] = eval(f"({make})", names)


def go_on():
    return {make: repr(eval(rest, names | {"x": kept[make]})) for make, rest in parse(COPIED)}


def make_one(make):
    global obstacle
    obstacle = eval(make, names)


def classes_in(roots):
    """Return the names of the classes of all that roots lead to without passing through a module or a function."""
    found, seen, pending = set(), {}, list(roots)
    while pending:
        x = pending.pop()
        if id(x) in seen or isinstance(x, (type(gc), type(parse))):
            continue
        seen[id(x)] = x
        for cls in type(x).__mro__:
            found |= {cls.__name__, f"{cls.__module__}.{cls.__name__}"}
        pending += [type(x), *(x if type(x) is tuple else gc.get_referents(x))]  # that leaves out constants
    return sorted(found)
