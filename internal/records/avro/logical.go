package avro

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	library "github.com/twmb/avro"

	"splittool/internal/records/table"
)

// A logical type gives a meaning to a number or to bytes. The zero value gives none.
type logical struct {
	sparkName  string
	fromNumber func(out []byte, n int64) []byte
	fromBytes  func(out, data []byte) []byte // returns nil for bytes that are no such value
}

// maxDecimal is the most bytes in a decimal. The time to spell one grows faster than its size.
const maxDecimal = 4096

// logicalOf ignores a logical type that is unknown or does not suit its type, as the specification asks.
func logicalOf(s *library.SchemaNode, k kind) logical {
	switch name := s.LogicalType; {
	case name == "decimal" && s.OkLogicalType():
		scale := s.Scale
		spell := func(out, data []byte) []byte { return appendDecimal(out, data, scale) }
		return logical{sparkName: fmt.Sprintf("decimal(%d,%d)", s.Precision, scale), fromBytes: spell}
	case name == "big-decimal" && k == bytesKind:
		return logical{sparkName: "decimal", fromBytes: appendBigDecimal}
	case name == "uuid" && k == fixedKind && s.Size == 16:
		return logical{sparkName: "string", fromBytes: appendUUID}
	case name == "duration" && k == fixedKind && s.Size == 12:
		return logical{sparkName: "struct<months:bigint,days:bigint,milliseconds:bigint>", fromBytes: appendDuration}
	case name == "date" && k == intKind:
		return logical{sparkName: "date", fromNumber: table.AppendDate}
	case name == "time-millis" && k == intKind:
		return timeOfDay("time(3)", time.Millisecond)
	case name == "time-micros" && k == longKind:
		return timeOfDay("time(6)", time.Microsecond)
	case k == longKind:
		return timestamp(name)
	}
	return logical{}
}

func timeOfDay(name string, unit time.Duration) logical {
	return logical{sparkName: name, fromNumber: func(out []byte, n int64) []byte {
		return table.AppendTimeOfDay(out, time.Duration(n)*unit)
	}}
}

func timestamp(name string) logical {
	name, isLocal := strings.CutPrefix(name, "local-")
	var toTime func(int64) time.Time
	switch name {
	case "timestamp-millis":
		toTime = time.UnixMilli
	case "timestamp-micros":
		toTime = time.UnixMicro
	case "timestamp-nanos":
		toTime = func(n int64) time.Time { return time.Unix(0, n) }
	default:
		return logical{}
	}
	l := logical{sparkName: "timestamp"}
	l.fromNumber = func(out []byte, n int64) []byte { return table.AppendTimestamp(out, toTime(n), !isLocal) }
	if isLocal {
		l.sparkName = "timestamp_ntz"
	}
	return l
}

func appendDecimal(out, data []byte, scale int) []byte {
	if len(data) > maxDecimal {
		return nil
	} else if len(data) == 0 || len(data) > 8 {
		return table.AppendDecimalBytes(out, data, scale)
	}
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return table.AppendDecimal(out, n, scale)
}

// appendBigDecimal reads the digits as Avro's bytes, and then the scale as its int.
func appendBigDecimal(out, data []byte) []byte {
	c := cursor{data: data}
	digits := c.take(c.number())
	scale := c.number()
	if c.problem != "" {
		return nil
	}
	return appendDecimal(out, digits, int(int32(scale)))
}

func appendUUID(out, id []byte) []byte {
	return fmt.Appendf(out, `"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

func appendDuration(out, data []byte) []byte {
	part := binary.LittleEndian.Uint32
	return fmt.Appendf(out, `{"months":%d,"days":%d,"milliseconds":%d}`, part(data), part(data[4:]), part(data[8:]))
}
