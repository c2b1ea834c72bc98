package table

import (
	"encoding/base64"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"splittool/internal/render"
)

// This file spells values, so that a row is the same JSON in every format.

// AppendString appends text. Bytes that are not UTF-8 are spelled as by [render.AppendJSONString].
func AppendString(out, text []byte) []byte { return render.AppendJSONString(out, string(text)) }

// AppendBytes appends binary data as Base64.
func AppendBytes(out, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(out, '"'), data), '"')
}

// AppendFloat appends the shortest number that gives the same float of 32 or 64 bits.
// JSON has no NaN or infinity, so those are strings, as Spark writes them.
func AppendFloat(out []byte, value float64, bits int) []byte {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return append(out, `"NaN"`...)
	case math.IsInf(value, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(value, -1):
		return append(out, `"-Infinity"`...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(out, value, 'e', -1, bits)
	}
	return strconv.AppendFloat(out, value, 'f', -1, bits)
}

// AppendDecimal appends unscaled / 10^scale, with all its digits.
func AppendDecimal(out []byte, unscaled int64, scale int) []byte {
	return withPoint(strconv.AppendInt(out, unscaled, 10), len(out), scale)
}

// AppendBigDecimal is AppendDecimal for a number of any size.
func AppendBigDecimal(out []byte, unscaled *big.Int, scale int) []byte {
	return withPoint(unscaled.Append(out, 10), len(out), scale)
}

// AppendDecimalBytes is AppendDecimal for a number in two's complement, with its highest byte first.
func AppendDecimalBytes(out, unscaled []byte, scale int) []byte {
	n := new(big.Int).SetBytes(unscaled)
	if len(unscaled) > 0 && unscaled[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled))))
	}
	return AppendBigDecimal(out, n, scale)
}

// withPoint scales the integer that out has from start on.
func withPoint(out []byte, start, scale int) []byte {
	const mostZeros = 100
	if scale == 0 {
		return out
	} else if scale < 0 || scale > mostZeros {
		return strconv.AppendInt(append(out, 'e'), -int64(scale), 10)
	}
	if out[start] == '-' {
		start++
	}
	for len(out)-start <= scale {
		out = slices.Insert(out, start, '0')
	}
	return slices.Insert(out, len(out)-scale, '.')
}

// AppendDate appends a number of days since 1970.
func AppendDate(out []byte, days int64) []byte {
	return append(time.Unix(days*24*60*60, 0).UTC().AppendFormat(append(out, '"'), time.DateOnly), '"')
}

// AppendTimestamp appends a time in ISO 8601. One that is an instant ends in Z, and a local one in nothing.
func AppendTimestamp(out []byte, t time.Time, isInstant bool) []byte {
	out = t.UTC().AppendFormat(append(out, '"'), time.RFC3339Nano)
	if !isInstant {
		out = out[:len(out)-len("Z")]
	}
	return append(out, '"')
}

// AppendTimeOfDay appends the time since midnight.
func AppendTimeOfDay(out []byte, since time.Duration) []byte {
	return append(time.Unix(0, int64(since)).UTC().AppendFormat(append(out, '"'), "15:04:05.999999999"), '"')
}

// AsKey turns the JSON that out has from start on into the key of a map, with its colon.
// A key that is no string becomes one that holds its JSON.
func AsKey(out []byte, start int) []byte {
	if out[start] != '"' {
		out = render.AppendJSONString(out[:start], string(out[start:]))
	}
	return append(out, ':')
}
