package backend

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"testing"
)

// noise is an endless source that records the ranges asked for, in KiB.
type noise struct{ ranges []string }

func (n *noise) Fetch(offset, end int64) (io.ReadCloser, int64, error) {
	n.ranges = append(n.ranges, fmt.Sprintf("%d+%d", offset>>10, (end-offset)>>10))
	return io.NopCloser(rand.NewChaCha8([32]byte{})), end, nil
}

func (*noise) MayPass(error, bool) bool { return false }
func (*noise) Explain(err error) error  { return err }

func TestColumnsReadByTurnsKeepTheirStreams(t *testing.T) {
	source := new(noise)
	f := NewFile(&Info{Length: 1 << 30}, source)
	piece := make([]byte, 1<<10)
	for row := range int64(300) {
		for _, column := range []int64{500_000, 10_000} {
			if _, err := f.ReadAt(piece, (column+row)<<10); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got, want := fmt.Sprint(source.ranges), "[500000+256 10000+256 500256+1024 10256+1024]"; got != want {
		t.Errorf("asked for %s, want %s", got, want)
	}
	_ = f.Close()
	if _, err := f.ReadAt(piece, 0); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("read after Close: %v", err)
	}
}
