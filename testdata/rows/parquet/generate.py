"""Writes the Parquet fixtures here, and the rows that pyarrow reads from them. Needs pyarrow."""
import base64, datetime as dt, decimal, json, math, os, uuid
import pyarrow as pa, pyarrow.parquet as pq


def plain(s):
    """Turns an Arrow scalar into what its JSON should be."""
    t, T = s.type, pa.types
    if not s.is_valid:
        return None
    if T.is_map(t):
        pairs = zip(map(plain, s.values.field(0)), map(plain, s.values.field(1)))
        return {k if isinstance(k, str) else json.dumps(k): v for k, v in pairs}
    if T.is_list(t):
        return [plain(v) for v in s.values]
    if T.is_struct(t):
        return {f.name: plain(s[i]) for i, f in enumerate(t)}
    if T.is_timestamp(t) or T.is_time(t):
        seconds, nanos = divmod(s.value * {"ms": 10**6, "us": 1000, "ns": 1}[t.unit], 10**9)
        text = (dt.datetime(1970, 1, 1) + dt.timedelta(seconds=seconds)).isoformat() + f".{nanos:09}".rstrip("0").rstrip(".")
        return text[11:] if T.is_time(t) else text + ("Z" if t.tz else "")
    v = s.as_py()
    if isinstance(v, bytes):
        return base64.b64encode(v).decode()
    if isinstance(v, (dt.date, uuid.UUID)):
        return str(v)
    if isinstance(v, float) and not math.isfinite(v):
        return json.dumps(v)
    return float(v) if isinstance(v, decimal.Decimal) else v


def rows(table):
    return [{n: plain(c[i]) for n, c in zip(table.column_names, table.columns)} for i in range(table.num_rows)]


def main():
    os.chdir(os.path.dirname(os.path.abspath(__file__)))
    def column(kind, make):
        return pa.array([None if i % 7 == 3 else make(i) for i in range(40)], kind)
    table = pa.table({
        "id": column(pa.int64(), lambda i: (-3) ** i),
        "flag": column(pa.bool_(), lambda i: i % 3 == 0),
        "u32": column(pa.uint32(), lambda i: 2**32 - 1 - i),
        "half": column(pa.float32(), lambda i: i / 4 - 2).cast(pa.float16()),
        "real": column(pa.float64(), lambda i: i / 3 if i else math.inf),
        "text": column(pa.string(), lambda i: f'é"{i // 2}'),
        "blob": column(pa.binary(), lambda i: bytes(range(i % 5))),
        "uuid": column(pa.binary(16), lambda i: bytes(range(i, i + 16))).cast(pa.uuid()),
        "price": column(pa.decimal128(25, 2), lambda i: decimal.Decimal((-3) ** i) / 4),
        "day": column(pa.date32(), lambda i: 999 * (i - 9)),
        "clock": column(pa.time64("us"), lambda i: 1234567 * i),
        "when": column(pa.timestamp("ns", "UTC"), lambda i: (i - 9) * 12345678912345678),
        "lists": column(pa.list_(pa.list_(pa.int32())), lambda i: [[i, None], [], None][:i % 4]),
        "map": column(pa.map_(pa.int32(), pa.struct({"a": pa.string()})), lambda i: [(1, {"a": "x"}), (2, None)][:i % 3]),
    })
    encodings = {"id": "DELTA_BINARY_PACKED", "u32": "DELTA_BINARY_PACKED", "flag": "RLE", "real": "BYTE_STREAM_SPLIT",
                 "text": "DELTA_BYTE_ARRAY", "blob": "DELTA_LENGTH_BYTE_ARRAY", "price": "DELTA_BYTE_ARRAY"}
    files = {codec: dict(compression=codec) for codec in ("snappy", "gzip", "brotli", "lz4")}
    files["plain-checksums"] = dict(compression="none", use_dictionary=False, write_page_checksum=True, row_group_size=15)
    files["v2-deltas-zstd"] = dict(compression="zstd", use_dictionary=False, data_page_version="2.0", column_encoding=encodings)
    files["int96"] = dict(compression="none", use_deprecated_int96_timestamps=True)
    for name, options in files.items():
        pq.write_table(table, name + ".parquet", store_schema=False, write_statistics=False, **options)
    with open("rows.jsonl", "w") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows(pq.read_table("snappy.parquet")))
    meta = pq.read_metadata("plain-checksums.parquet")
    with open("middles.json", "w") as out:
        groups = map(meta.row_group, range(meta.num_row_groups))
        json.dump([g.column(0).data_page_offset + sum(g.column(i).total_compressed_size for i in range(g.num_columns)) // 2
                   for g in groups], out)


if __name__ == "__main__":
    main()
