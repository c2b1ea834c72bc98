package figures

import (
	"math"
	"math/bits"

	"splittool/internal/hadoop"
	"splittool/internal/render"
)

// Sizes describes the splits that are measured in the job's main unit.
type Sizes struct {
	Unit      string   `json:"unit"`
	Splits    int      `json:"splits"`
	Total     int64    `json:"total"`
	Min       int64    `json:"min"`
	Median    int64    `json:"median"` // by nearest rank, as is P95
	P95       int64    `json:"p95"`
	Max       int64    `json:"max"`
	Histogram []Bucket `json:"histogram"`
}

// A Bucket counts the splits whose size is at least From and at most To.
type Bucket struct {
	From   int64 `json:"from"`
	To     int64 `json:"to"`
	Splits int   `json:"splits"`
}

const maxBuckets = 7

// Describe sums up the sizes of splits, but for those below 0.
func Describe(sizes []int64, unit string) *Sizes {
	s := &Sizes{Min: math.MaxInt64, Unit: unit}
	for _, size := range sizes {
		if size >= 0 {
			s.Splits, s.Total, s.Min, s.Max = s.Splits+1, hadoop.Sum(s.Total, size), min(s.Min, size), max(s.Max, size)
		}
	}
	rank := func(percent int) int64 {
		return nth(sizes, len(sizes)-s.Splits+(s.Splits*percent+99)/100, s.Min, s.Max)
	}
	s.Median, s.P95 = rank(50), rank(95)
	// Each bucket spans the same number of doublings, and ends on a power of two, as a block does.
	doublings := func(size int64) int { return bits.Len64(uint64(max(size-1, 0))) }
	low, high := doublings(s.Min), doublings(s.Max)
	step := (high-low)/maxBuckets + 1
	for first := low; first <= high; first += step {
		b := Bucket{From: s.Min, To: s.Max}
		if first > low {
			b.From = 1<<(first-1) + 1
		}
		if last := first + step - 1; last < high {
			b.To = 1 << last
		}
		s.Histogram = append(s.Histogram, b)
	}
	for _, size := range sizes {
		if size >= 0 {
			s.Histogram[(doublings(size)-low)/step].Splits++
		}
	}
	return s
}

// nth returns the nth smallest value, from 1, which lies from low to high. It halves that range, so it needs no sorted copy.
func nth(values []int64, n int, low, high int64) int64 {
	for low < high {
		middle, count := low+(high-low)/2, 0
		below, above := low, high // the values nearest to the middle
		for _, v := range values {
			if v <= middle {
				count, below = count+1, max(below, v)
			} else {
				above = min(above, v)
			}
		}
		if count >= n {
			high = below
		} else {
			low = above
		}
	}
	return low
}

// IsOutlier reports whether a split is several times as large as the median one.
func (s *Sizes) IsOutlier(size int64) bool { return size > 0 && size/4 >= s.Median }

// Spell writes the size of a split in the job's unit.
func (s *Sizes) Spell(size int64) string {
	if s.Unit == Bytes {
		return render.Size(size)
	}
	return render.Number(size)
}

// Small returns the size below which a task that is meant to get a full one spends its time starting.
func Small(full int64) int64 { return full / 8 }

// IsHuge reports whether the largest split has the bytes of eight full ones.
func (s *Summary) IsHuge(full int64) bool {
	return s.Splits > 0 && s.InputBytes != nil && IsHuge(s.Largest[0].Size, full)
}

// IsHuge is the same for any size.
func IsHuge(size, full int64) bool { return size/8 >= full }

// Skew says how the largest split, which must be in bytes, compares with the others.
func (s *Summary) Skew(full int64) (isSkewed bool, compared string) {
	top, median := s.Largest[0].Size, s.Sizes.Median
	isSkewed = top >= 2*full && s.Sizes.IsOutlier(top)
	if isSkewed && median > 0 {
		compared = ", " + render.Number(int64(float64(top)/float64(median)+0.5)) + " times the median"
	}
	return isSkewed, compared
}
