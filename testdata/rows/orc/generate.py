"""Writes the ORC fixtures, and beside them the rows that pyarrow reads. Run it here, with pyarrow and tzdata."""
import base64, datetime, json, random
from decimal import Decimal

import pyarrow as pa
from pyarrow import orc


def spell(value):
    """Gives a value as splittool's JSON."""
    kind, types = value.type, pa.types
    if not value.is_valid:
        return "null"
    if types.is_union(kind):
        return spell(value.value)
    if types.is_struct(kind):
        return "{%s}" % ",".join(json.dumps(f.name) + ":" + spell(value[i]) for i, f in enumerate(kind))
    if types.is_map(kind):
        pairs = [(spell(pair[0]), spell(pair[1])) for pair in value.values]
        return "{%s}" % ",".join((k if k[0] == '"' else json.dumps(k)) + ":" + v for k, v in pairs)
    if types.is_list(kind):
        return "[%s]" % ",".join(map(spell, value.values))
    if types.is_timestamp(kind):
        seconds, nanos = divmod(value.value, 10**9)
        time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)
        return '"%s%s%s"' % (time.isoformat(), (".%09d" % nanos).rstrip(".0"), "Z" if kind.tz else "")
    plain = value.as_py()
    if types.is_decimal(kind):
        return format(plain, "f")
    if types.is_date(kind):
        plain = plain.isoformat()
    if isinstance(plain, bytes):
        plain = base64.b64encode(plain).decode()
    return json.dumps(plain, ensure_ascii=False)


def judge(name, expected):
    rows = "".join(spell(row) + "\n" for row in orc.read_table(name + ".orc").to_struct_array())
    with open(expected + ".jsonl", "w", encoding="utf-8") as out:
        out.write(rows)


def all_types():
    union = pa.UnionArray.from_sparse(pa.array([0, 1, 1, 0], pa.int8()), [pa.array([1, 2, 3, 4]), pa.array(list("abcd"))])
    times = [1700000000123456789, None, -1500000000, 1000]
    return pa.table({
        "flag": [True, None, False, True],
        "tiny": pa.array([-128, 127, None, 0], pa.int8()),
        "big": [-2**63, 2**63 - 1, 0, None],
        "single": pa.array([1.5, None, -0.25, 8.125], pa.float32()),
        "double": [0.1, -2.5, None, 1234.5678],
        "text": ["", 'é"\n', None, "again " * 30],
        "bytes": [b"\0\xff", b"", None, b"abc"],
        "day": pa.array([0, -1, 20000, None], pa.date32()),
        "local": pa.array(times, pa.timestamp("ns")),
        "instant": pa.array(times, pa.timestamp("ns", "UTC")),
        "price": pa.array([Decimal("-0.05"), Decimal(12), None, Decimal(0)], pa.decimal128(9, 2)),
        "wide": pa.array([Decimal("9" * 33 + ".99999"), Decimal("-" + "9" * 33), None, Decimal(1)], pa.decimal128(38, 5)),
        "list": [[{"a": "x"}, None, {"a": None}], [], None, [{"a": "x"}]],
        "map": pa.array([[(1, "a"), (2, None)], None, [], [(3, "c")]], pa.map_(pa.int32(), pa.string())),
        "union": union,
    })


def runs():
    """Gives integers that need each kind of run."""
    dice = random.Random(1)
    patched = [dice.randrange(-20, 90) if i % 70 else 10**12 + i for i in range(200)]
    direct = [dice.randrange(-2**40, 2**40) for _ in range(40)]
    falling = sorted(dice.sample(range(9000), 40), reverse=True)
    return pa.table({"n": patched + [7] * 5 + direct + [3] * 40 + falling + [1] * 4 + list(range(0, 300, 3))})


def varint(n):
    return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)


def message(*fields):
    return b"".join(varint(i << 3) + varint(v) if isinstance(v, int) else varint(i << 3 | 2) + varint(len(v)) + v
                    for i, v in fields)


def by_hand():
    """Gives what pyarrow reads but does not write: LZO, a writer's zone, char, and decimals of mixed scales."""
    def lzo(data):  # one run of literals, and the end mark
        chunk = bytes([17 + len(data)]) + data + b"\x11\0\0"
        return (2 * len(chunk)).to_bytes(3, "little") + chunk

    def literals(*numbers):
        return bytes([256 - len(numbers)]) + b"".join(map(varint, numbers))

    streams = [(1, 1, literals(0, 2 * 180 * 86400)), (5, 1, literals(0, 5 << 3 | 7)),
               (1, 2, b"ab xyz"), (2, 2, literals(3, 3)), (1, 3, varint(30) + varint(13)), (5, 3, literals(2, 0))]
    data = b"".join(lzo(s) for _, _, s in streams)
    layout = lzo(message(*[(1, message((1, k), (2, c), (3, len(lzo(s))))) for k, c, s in streams],
                         *[(2, message((1, 0)))] * 4, (3, b"America/Los_Angeles")))
    types = [message((1, 12), (2, b"\1\2\3"), (3, b"time"), (3, b"code"), (3, b"price")),
             message((1, 9)), message((1, 17), (4, 3)), message((1, 14), (5, 9), (6, 3))]
    stripe = message((1, 3), (2, 0), (3, len(data)), (4, len(layout)), (5, 2))
    footer = lzo(message((3, stripe), *[(4, t) for t in types], (6, 2)))
    postscript = message((1, len(footer)), (2, 3), (3, 65536), (4, b"\0\x0b"), (8000, b"ORC"))
    return b"ORC" + data + layout + footer + postscript + bytes([len(postscript)])


if __name__ == "__main__":
    for codec in "uncompressed", "zlib", "snappy", "lz4", "zstd":
        orc.write_table(all_types(), f"types-{codec}.orc", compression=codec)
    orc.write_table(all_types(), "types-v0.orc", file_version="0.11")
    orc.write_table(all_types(), "types-dictionary.orc", dictionary_key_size_threshold=1.0)
    judge("types-zlib", "types")
    orc.write_table(runs(), "runs-v0.orc", file_version="0.11")
    orc.write_table(runs(), "runs-v1.orc")
    orc.write_table(runs(), "runs-stripes.orc", stripe_size=1, batch_size=150)
    judge("runs-v1", "runs")
    with open("zone-lzo.orc", "wb") as out:
        out.write(by_hand())
    judge("zone-lzo", "zone")
