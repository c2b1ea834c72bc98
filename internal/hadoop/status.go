package hadoop

import (
	"math"
	"time"

	"splittool/format"
)

// A FileStatus is what Hadoop's client knows of a file when it makes splits.
type FileStatus struct {
	Path      string // in full, with scheme and authority
	IsDir     bool
	Size      int64
	BlockSize int64
	Modified  time.Time
	Blocks    []Block // nil: one block on no host
}

// A Block is a stretch of a file with the hosts that hold it.
type Block struct {
	Offset, Length int64
	Hosts          []string
	Racks          []string // of each host; nil if the file system has no racks
	Addresses      []string // the IP address of each host; nil if the file system gives none
}

// Sum adds a length to a total, passing over negative ones and stopping at the largest int64.
func Sum(total, n int64) int64 { return total + min(max(n, 0), math.MaxInt64-total) }

// Length returns how many bytes some ranges have.
func Length(ranges []format.Range) (sum int64) {
	for _, in := range ranges {
		sum = Sum(sum, in.Length)
	}
	return sum
}
