package orc

import (
	"math/big"

	"splittool/internal/records/table"
)

func (s *stripe) decimals(id uint64) reader {
	const shortDigits, mostScale = 18, 1000
	t := s.types[id]
	if s.shortDecimals && t.precision > 0 && t.precision <= shortDigits {
		numbers := s.signed(id, streamData)
		numbers.isV2 = true
		return func(out []byte) []byte { return table.AppendDecimal(out, numbers.read(), int(t.scale)) }
	}
	data, scales := s.stream(id, streamData), s.signed(id, streamSecondary)
	var large, part big.Int
	return func(out []byte) []byte {
		high, low := data.wideVarint()
		// Writers drop trailing zeros, so each value has a scale of its own.
		stored, scale := scales.read(), int64(t.scale)
		if stored < -mostScale || stored > mostScale {
			scales.fail("a decimal has a scale of %d", stored)
			return appendNull(out)
		} else if t.precision == 0 { // Hive 0.11 gave the column none.
			scale = max(stored, 0)
		}
		if high == 0 {
			const safe = 1 << 59 // ten times this fits
			n := unzigzag(low)
			at := stored
			for ; at < scale && -safe < n && n < safe; at++ {
				n *= 10
			}
			if at == scale {
				return table.AppendDecimal(out, n, int(scale))
			}
		}
		large.SetUint64(high).Lsh(&large, 64).Or(&large, part.SetUint64(low)).Rsh(&large, 1)
		if low&1 == 1 {
			large.Not(&large)
		}
		rescale(&large, scale-stored)
		return table.AppendBigDecimal(out, &large, int(scale))
	}
}

// rescale multiplies n by a power of ten, and rounds a half away from zero as Hive does.
func rescale(n *big.Int, power int64) {
	if power == 0 {
		return
	}
	factor := new(big.Int).Exp(big.NewInt(10), big.NewInt(max(power, -power)), nil)
	if power > 0 {
		n.Mul(n, factor)
		return
	}
	half := new(big.Int).Quo(factor, big.NewInt(2))
	if n.Sign() < 0 {
		half.Neg(half)
	}
	n.Quo(n.Add(n, half), factor)
}

func (s *stream) wideVarint() (high, low uint64) {
	for shift := 0; shift < 128; shift += 7 {
		b := s.byte()
		bits := uint64(b & 0x7f)
		if low |= bits << shift; shift < 64 {
			high |= bits >> (64 - shift)
		} else {
			high |= bits << (shift - 64)
		}
		if b < 0x80 {
			return high, low
		}
	}
	s.fail("a decimal is longer than 128 bits")
	return 0, 0
}
