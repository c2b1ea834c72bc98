package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"time"

	"splittool/internal/records/table"
)

// Converted types, which older writers give in place of logical ones.
const (
	convertedUTF8 = iota
	convertedMap
	convertedKeyValue
	convertedList
	convertedEnum
	convertedDecimal
	convertedDate
	convertedTimeMillis
	convertedTimeMicros
	convertedTimestampMillis
	convertedTimestampMicros
	convertedUint8
	convertedUint16
	convertedUint32
	convertedUint64
	convertedInt8
	convertedInt16
	convertedJSON = 19
)

// A speller appends the JSON of a value, given its bytes as the PLAIN encoding has them.
type speller func(out, value []byte) []byte

func (e *element) is(converted int32) bool { return e.Converted.Valid && e.Converted.V == converted }

// width is the bytes in a value, or 0 if they vary.
func (e *element) width() int { return [...]int{1, 4, 8, 12, 4, 8, 0, int(e.Length)}[e.Type.V] }

// calendars are those of INT96, and of the other dates and instants.
type calendars struct{ int96, others table.Calendar }

// calendars goes by Spark's notes, as only they name one.
func (f *footer) calendars() (c calendars) {
	for _, note := range f.Notes {
		isVersion := note.Key == "org.apache.spark.version"
		if isVersion && note.Value < "3.1" || note.Key == "org.apache.spark.legacyINT96" {
			c.int96 = table.Hybrid
		}
		if isVersion && note.Value < "3.0" || note.Key == "org.apache.spark.legacyDateTime" {
			c.others = table.Hybrid
		}
	}
	return c
}

// meaning gives the name of a leaf's type, and its speller. A mark that does not suit the type is ignored.
func (e *element) meaning(c calendars) (string, speller) {
	switch e.Type.V {
	case typeBoolean:
		return "boolean", func(out, v []byte) []byte { return strconv.AppendBool(out, v[0] != 0) }
	case typeInt96:
		return "timestamp", func(out, v []byte) []byte { return table.AppendTimestamp(out, c.int96.Time(int96(v)), true) }
	case typeFloat:
		return "float", func(out, v []byte) []byte {
			return table.AppendFloat(out, float64(math.Float32frombits(binary.LittleEndian.Uint32(v))), 32)
		}
	case typeDouble:
		return "double", func(out, v []byte) []byte {
			return table.AppendFloat(out, math.Float64frombits(binary.LittleEndian.Uint64(v)), 64)
		}
	}
	l := &e.Logical
	switch {
	case l.Decimal.Valid:
		return e.decimal(l.Decimal.V.Precision, int(l.Decimal.V.Scale))
	case e.is(convertedDecimal):
		return e.decimal(e.Precision, int(e.Scale))
	case e.Type.V <= typeInt64:
		return e.integer(c.others)
	case l.String.Valid, l.Enum.Valid, l.JSON.Valid, e.is(convertedUTF8), e.is(convertedEnum), e.is(convertedJSON):
		return "string", table.AppendString
	case l.UUID.Valid && e.width() == 16:
		return "string", func(out, v []byte) []byte {
			return fmt.Appendf(out, `"%x-%x-%x-%x-%x"`, v[:4], v[4:6], v[6:8], v[8:10], v[10:])
		}
	case l.Float16.Valid && e.width() == 2:
		return "float", appendFloat16
	}
	return "binary", table.AppendBytes
}

func (e *element) decimal(precision int32, scale int) (string, speller) {
	name := fmt.Sprintf("decimal(%d,%d)", precision, scale)
	if e.Type.V <= typeInt64 {
		return name, func(out, v []byte) []byte { return table.AppendDecimal(out, signed(v), scale) }
	}
	return name, func(out, v []byte) []byte {
		const mostBytes = 4096 // the time to spell a number grows faster than its length
		if len(v) > mostBytes {
			fail("a decimal has %d bytes, and the most is %d", len(v), mostBytes)
		}
		for len(v) > 8 && v[0] == byte(int8(v[1])>>7) {
			v = v[1:]
		}
		if len(v) == 0 || len(v) > 8 {
			return table.AppendDecimalBytes(out, v, scale)
		}
		n := int64(int8(v[0]))
		for _, b := range v[1:] {
			n = n<<8 | int64(b)
		}
		return table.AppendDecimal(out, n, scale)
	}
}

func (e *element) integer(calendar table.Calendar) (string, speller) {
	l := &e.Logical
	bits := 8 * e.width()
	isSigned := true
	switch {
	case l.Date.Valid, e.is(convertedDate):
		return "date", func(out, v []byte) []byte { return table.AppendDate(out, calendar.Day(signed(v))) }
	case l.Timestamp.V.unit() != 0:
		return timestamp(l.Timestamp.V.unit(), l.Timestamp.V.IsUTC, calendar)
	case e.is(convertedTimestampMillis):
		return timestamp(time.Millisecond, true, calendar)
	case e.is(convertedTimestampMicros):
		return timestamp(time.Microsecond, true, calendar)
	case l.Time.V.unit() != 0:
		return timeOfDay(l.Time.V.unit())
	case e.is(convertedTimeMillis):
		return timeOfDay(time.Millisecond)
	case e.is(convertedTimeMicros):
		return timeOfDay(time.Microsecond)
	case l.Integer.Valid:
		bits, isSigned = int(l.Integer.V.Bits), l.Integer.V.IsSigned
	case e.Converted.V >= convertedUint8 && e.Converted.V <= convertedInt16:
		bits, isSigned = 8<<((e.Converted.V-convertedUint8)%4), e.Converted.V >= convertedInt8
	}
	if isSigned {
		return integerName(bits), func(out, v []byte) []byte { return strconv.AppendInt(out, signed(v), 10) }
	}
	mask := uint64(math.MaxUint64) >> (64 - 8*e.width())
	return integerName(2 * bits), func(out, v []byte) []byte { return strconv.AppendUint(out, uint64(signed(v))&mask, 10) }
}

func integerName(bits int) string {
	switch bits {
	case 8:
		return "tinyint"
	case 16:
		return "smallint"
	case 32:
		return "int"
	case 128:
		return "decimal(20,0)"
	}
	return "bigint"
}

func signed(v []byte) int64 {
	if len(v) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(v)))
	}
	return int64(binary.LittleEndian.Uint64(v))
}

func (t timeType) unit() time.Duration {
	switch {
	case t.Unit.Millis.Valid:
		return time.Millisecond
	case t.Unit.Micros.Valid:
		return time.Microsecond
	case t.Unit.Nanos.Valid:
		return time.Nanosecond
	}
	return 0
}

func timestamp(unit time.Duration, isInstant bool, calendar table.Calendar) (string, speller) {
	name, perSecond := "timestamp", int64(time.Second/unit)
	if !isInstant {
		name, calendar = "timestamp_ntz", table.Gregorian // it is newer than Spark's change of calendar
	}
	return name, func(out, v []byte) []byte {
		n := signed(v)
		return table.AppendTimestamp(out, calendar.Time(time.Unix(n/perSecond, n%perSecond*int64(unit))), isInstant)
	}
}

func timeOfDay(unit time.Duration) (string, speller) {
	return "time", func(out, v []byte) []byte { return table.AppendTimeOfDay(out, time.Duration(signed(v))*unit) }
}

// int96 reads nanoseconds and a Julian day. The microseconds wrap around as Spark's do, which
// undoes the overflow with which it writes the last years that it knows.
func int96(v []byte) time.Time {
	const julianDayOf1970, microsInDay = 2440588, 24 * 60 * 60 * 1_000_000
	nanos := signed(v[:8])
	t := time.UnixMicro((signed(v[8:])-julianDayOf1970)*microsInDay + nanos/1000)
	return t.Add(time.Duration(nanos % 1000))
}

func appendFloat16(out, v []byte) []byte {
	bits := int(binary.LittleEndian.Uint16(v))
	exponent, fraction := bits>>10&31, bits&1023
	value := math.Ldexp(float64(1024+fraction), exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(float64(fraction), -24)
	case exponent == 31 && fraction == 0:
		value = math.Inf(1)
	case exponent == 31:
		value = math.NaN()
	}
	if bits>>15 == 1 {
		value = -value
	}
	return table.AppendFloat(out, value, 32)
}
