"""Writes the Avro fixtures here, with the rows and blocks that fastavro reads from them.

Needs: pip install fastavro cramjam backports.zstd
"""
import base64, datetime as dt, decimal, json, os, uuid
import fastavro

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def record(name, **fields):
    return {"type": "record", "name": name, "fields": [{"name": k, "type": v} for k, v in fields.items()]}


def logical(base, name, /, **more):
    return {"type": base, "logicalType": name, **more}


def spell(v):
    if isinstance(v, dict):
        return "{" + ",".join(spell(k) + ":" + spell(x) for k, x in v.items()) + "}"
    if isinstance(v, list):
        return "[" + ",".join(map(spell, v)) + "]"
    if isinstance(v, decimal.Decimal):
        return format(v, "f")
    if isinstance(v, bytes):
        v = base64.b64encode(v).decode()
    elif isinstance(v, (dt.datetime, dt.time)):
        v = v.replace(tzinfo=None).isoformat(timespec="microseconds").rstrip("0").rstrip(".") + "Z" * bool(v.tzinfo)
    elif isinstance(v, (dt.date, uuid.UUID)):
        v = str(v)
    return json.dumps(v, ensure_ascii=False)


def write(name, schema, rows, codec="null", expected=None):
    with open(name + ".avro", "wb") as f:
        fastavro.writer(f, schema, rows, codec, sync_interval=200, sync_marker=b"0123456789abcdef")
    with open(name + ".avro", "rb") as f, open((expected or name) + ".jsonl", "w", encoding="utf-8") as out:
        for row in fastavro.reader(f):
            print(spell(row if isinstance(row, dict) else {"value": row}), file=out)


types = record(
    "a.Types", id="int", none="null", flag="boolean", big="long", f="float", d="double", text="string", raw="bytes",
    pair={"type": "fixed", "name": "b.Pair", "size": 2}, again="b.Pair",
    suit={"type": "enum", "name": "Suit", "symbols": ["X", "Y"]}, maybe=["null", "Suit"],
    either=["int", "string"], list={"type": "array", "items": record("Item", n="long")},
    map={"type": "map", "values": ["null", "double"]})
rows = [dict(id=i, none=None, flag=i % 2 == 0, big=-2**63 + i, f=i + .5, d=i + .1, text='é"\n' * i, raw=b"\xff" * i,
             pair=b"ab", again=b"cd", suit="XY"[i % 2], maybe=[None, "Y"][i % 2], either=[i, "s"][i % 2],
             list=[{"n": n} for n in range(i % 3)], map={str(n): [None, .25][n] for n in range(i % 3)})
        for i in range(10)]
for codec in "null deflate snappy zstandard bzip2 xz".split():
    write("types-" + codec, types, rows, codec, "types")
with open("types-null.avro", "rb") as f, open("types-null.blocks", "w") as out:
    for block in fastavro.block_reader(f):
        print(block.offset, block.size, block.num_records, file=out)

write("logical", record(
    "Logical", small=logical("bytes", "decimal", precision=9, scale=2),
    wide=logical("fixed", "decimal", name="Wide", size=16, precision=38, scale=10), id=logical("string", "uuid"),
    day=logical("int", "date"), ms=logical("int", "time-millis"), us=logical("long", "time-micros"),
    at=logical("long", "timestamp-millis"), fine=logical("long", "timestamp-micros"),
    local=logical("long", "local-timestamp-micros"), unknown=logical("long", "other")),
    [dict(small=decimal.Decimal(n) / 100, wide=decimal.Decimal(n * 10**20), id=uuid.UUID(int=abs(n)), day=n,
          ms=abs(n), us=abs(n), at=n * 10**7 + 1, fine=n, local=n, unknown=n) for n in (0, -1, 128, -200000)])
write("recursive", record("Node", n="int", next=["null", "Node"]), [{"n": 1, "next": {"n": 2, "next": None}}])
write("no-record", {"type": "array", "items": "string"}, [[], ["a", "b"]])
write("no-rows", types, [])
