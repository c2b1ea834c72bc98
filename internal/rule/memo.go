package rule

import "splittool/internal/hadoop"

// A memo is what one guess at a size leaves for the next. The zero value knows nothing.
type memo struct {
	sizes  *fileSizes // for the rule BySize
	layout layout     // for the rule Combined
}

// Remembering returns a client that works out only once what does not depend on the size of splits.
// It, and the clients that [Client.With] makes of it, must always be given the same files.
func (c *Client) Remembering() *Client {
	same := *c
	if same.memo == nil {
		same.memo = new(memo)
	}
	return &same
}

// fileSizes is all that the rule BySize needs to count splits.
type fileSizes struct {
	total    int64 // bytes
	uncut    int64 // the splits of the files that are never cut
	cuttable []fileSize
}

type fileSize struct{ size, blockSize int64 }

// rememberedSizes returns nil if the client has no memo, or would fail on these files.
func (c *Client) rememberedSizes(files Files) *fileSizes {
	if c.memo == nil {
		return nil
	}
	if c.memo.sizes == nil {
		sizes := &fileSizes{total: totalSize(files)}
		for file := range files {
			switch count, isUncut, err := c.uncut(file); {
			case err != nil:
				return nil
			case isUncut:
				sizes.uncut += count
			default:
				sizes.cuttable = append(sizes.cuttable, fileSize{file.Size, file.BlockSize})
			}
		}
		c.memo.sizes = sizes
	}
	return c.memo.sizes
}

func (s *fileSizes) count(rule sizeRule) int64 {
	total := s.uncut
	for _, file := range s.cuttable {
		total = hadoop.Sum(total, pieces(file.size, rule.size(file.blockSize)))
	}
	return total
}

func (c *Client) totalSize(files Files) int64 {
	if c.memo != nil && c.memo.sizes != nil {
		return c.memo.sizes.total
	}
	return totalSize(files)
}

// A plateau is the maximums, from low to high, under which combining takes the same steps.
type plateau struct{ low, high, count int64 }

// knownCount returns the number of splits under a maximum, if an earlier count shows it.
func (l *layout) knownCount(size int64) (count int64, known bool) {
	for _, p := range l.plateaus {
		if p.low <= size && size <= p.high {
			return p.count, true
		}
	}
	return 0, false
}
