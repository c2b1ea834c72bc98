package records

import "bytes"

// Each signature is longer than the format's magic where text could start with that, as in "ORCHID" or "SEQ,NAME".
var signatures = []struct{ start, name string }{
	{"SEQ\x06\x2dorg.apache.hadoop.hive.ql.io.RCFile$", "RCFile"},
	{"RCF\x01", "RCFile"},
	{"Obj\x01", "Avro"},
	{"PAR1\x15", "Parquet"},
	{"\x89LZO\x00\r\n\x1a\n", "LZO"},
	{"\xfd7zXZ\x00", "xz"},
	{"ARROW1\x00\x00", "Arrow"},
	{"DATABLK*", "HFile"},
	{"PK\x03\x04", "zip"},
}

// Sniff names the format that a file's first bytes show, or returns "". 64 bytes are enough.
// It does not name the codecs that Read knows, because Hadoop picks those by the file's name alone.
func Sniff(head []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.start)) {
			return s.name
		}
	}
	if len(head) < 4 {
		return ""
	}
	switch {
	case string(head[:3]) == "SEQ" && head[3] >= 1 && head[3] <= 6:
		return "SequenceFile"
	case string(head[:3]) == "ORC" && !looksLikeText(head[3:]):
		return "ORC"
	case string(head[:4]) == "PAR1" && !looksLikeText(head[4:]):
		return "Parquet"
	}
	return ""
}

// Binary data soon has a zero byte, where text has none.
func looksLikeText(head []byte) bool { return bytes.IndexByte(head[:min(len(head), 60)], 0) < 0 }
