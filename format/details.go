package format

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Details returns Fields for showing rather than writing: with what lies inside opaque ones, such
// as the row keys in an HBase snapshot's protobuf, in front of them.
func (s *Split) Details() []Field {
	if s.Raw {
		return s.Fields
	}
	return s.classes().details(Field{Kind: Nested, Text: s.Class, Fields: s.Fields}).Fields
}

func (set *Classes) details(f Field) Field {
	if f.Kind < List {
		return f
	}
	var inner []Field
	if c := set.lookup(f.Text); c != nil && c.derive != nil {
		inner = slices.DeleteFunc(c.derive(f.Fields), func(d Field) bool { return find(f.Fields, d.Name) != nil })
	}
	for _, part := range f.Fields {
		inner = append(inner, set.details(part))
	}
	f.Fields = inner
	return f
}

// BodyHosts returns the hosts that the body itself holds, as HBase's and Tez's splits do.
func (s *Split) BodyHosts() []string { return appendHosts(nil, s.Details()) }

func appendHosts(dst []string, fields []Field) []string {
	if host := findKind(fields, "host", String); host != nil {
		return append(dst, host.Text)
	}
	if hosts := find(fields, "hosts"); hosts != nil && listOf(hosts, String) {
		for _, host := range hosts.Fields {
			dst = append(dst, host.Text)
		}
		return dst
	}
	for _, f := range fields {
		dst = appendHosts(dst, f.Fields)
	}
	return dst
}

// snapshotRegion reads the TableSnapshotRegionSplit message of an HBase snapshot split.
func snapshotRegion(fields []Field) []Field {
	const locations, regionInfo, regionTable, startKey, endKey, namespace, qualifier = 2, 4, 2, 3, 4, 1, 2
	message := fieldAt(fields, "region").Text
	region, _ := protoField(message, regionInfo)
	if len(region) == 0 {
		return nil
	}
	start, _ := lastProtoField(region[0], startKey)
	end, _ := lastProtoField(region[0], endKey)
	name, _ := lastProtoField(region[0], regionTable)
	table, _ := lastProtoField(name, qualifier)
	if space, _ := lastProtoField(name, namespace); space != "default" && space != "" {
		table = space + ":" + table
	}
	hosts := Field{Name: "hosts", Kind: List}
	names, _ := protoField(message, locations)
	for _, host := range names {
		hosts.Fields = append(hosts.Fields, Field{Kind: String, Text: replaceInvalidUTF8(host)})
	}
	return []Field{
		stringField("table", replaceInvalidUTF8(table)),
		stringField("start_row", escapeRow(start)),
		stringField("end_row", escapeRow(end)),
		hosts,
	}
}

// scanRows reads the rows at which the first of Phoenix's Scan messages starts and the last stops.
func scanRows(fields []Field) []Field {
	const startRow, stopRow = 3, 4
	scans := findKind(fields, "scans", List)
	if scans == nil || len(scans.Fields) == 0 {
		return nil
	}
	first, last := scans.Fields[0].Text, scans.Fields[len(scans.Fields)-1].Text
	start, startOK := lastProtoField(first, startRow)
	stop, stopOK := lastProtoField(last, stopRow)
	if !startOK || !stopOK {
		return nil
	}
	return []Field{
		stringField("start_row", escapeRow(start)),
		stringField("end_row", escapeRow(stop)),
	}
}

// keyRows lifts the rows out of Accumulo's keys. An open end is an empty row, as in HBase.
func keyRows(fields []Field) []Field {
	rows := func(bounds []Field) []Field {
		return []Field{
			stringField("start_row", fieldAt(bounds, "from", "key", "row").Text),
			stringField("end_row", fieldAt(bounds, "to", "key", "row").Text),
		}
	}
	if batch := findKind(fields, "ranges", List); batch != nil {
		list := Field{Name: "row_ranges", Kind: List}
		for _, bounds := range batch.Fields {
			list.Fields = append(list.Fields, structField(rows(bounds.Fields)...))
		}
		return []Field{list}
	}
	if bounds := findKind(fields, "range", Struct); bounds != nil {
		return rows(bounds.Fields)
	}
	return nil
}

// tableName is the name of the directory that Hive gave to a JDBC table.
func tableName(fields []Field) []Field {
	dir := fieldAt(fields, "table_dir", "path")
	if dir.Kind != String {
		return nil
	}
	return []Field{stringField("table", path.Base(dir.Text))}
}

// chunkBlocks lists Oracle's chunks without their classes: an id, and its blocks.
func chunkBlocks(fields []Field) []Field {
	chunks := findKind(fields, "chunks", List)
	if chunks == nil {
		return nil
	}
	reads := Field{Name: "reads", Kind: List}
	for _, chunk := range chunks.Fields {
		id := fieldAt(chunk.Fields, "id").Text
		read := structField(stringField("id", id))
		if extent := find(chunk.Fields, "extent"); extent != nil {
			first, last := fieldAt(extent.Fields, "first_block"), fieldAt(extent.Fields, "last_block")
			blocks := fmt.Sprintf("%d-%d", first.Int, last.Int)
			read.Fields = append(read.Fields, stringField("blocks", blocks))
		} else if find(chunk.Fields, "partition") != nil {
			read = structField(stringField("partition", id))
		}
		reads.Fields = append(reads.Fields, read)
	}
	return []Field{reads}
}

// A druidWindow is the part of a segment that a task reads.
type druidWindow struct {
	Interval string
	Segment  *struct {
		DataSource string
		Size       int64
	}
}

// druidWindows returns nil if the JSON is not a list of segments.
func druidWindows(fields []Field) []druidWindow {
	var windows []druidWindow
	err := json.Unmarshal([]byte(fieldAt(fields, "segments").Text), &windows)
	if err != nil || slices.ContainsFunc(windows, func(w druidWindow) bool { return w.Segment == nil }) {
		return nil
	}
	return windows
}

func segmentIntervals(fields []Field) []Field {
	windows := druidWindows(fields)
	if len(windows) == 0 {
		return nil
	}
	intervals := Field{Name: "intervals", Kind: List}
	for _, window := range windows {
		intervals.Fields = append(intervals.Fields, stringField("", window.Interval))
	}
	return []Field{stringField("data_source", windows[0].Segment.DataSource), intervals}
}

// lastProtoField returns the value that counts when a protobuf repeats a field.
func lastProtoField(message string, number protowire.Number) (value string, ok bool) {
	values, ok := protoField(message, number)
	if len(values) == 0 {
		return "", ok
	}
	return values[len(values)-1], ok
}

// protoField returns the values of a length-delimited field, and whether the message is well formed.
func protoField(message string, number protowire.Number) (values []string, ok bool) {
	for b := []byte(message); len(b) > 0; {
		found, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			return nil, false
		}
		if found == number && kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(b)
			value, _ := protowire.ConsumeString(b[tagSize:])
			values = append(values, value)
		}
		b = b[size:]
	}
	return values, true
}
