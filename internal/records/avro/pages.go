package avro

import (
	"io"
	"slices"
	"sync"

	"splittool/internal/records/table"
)

const (
	pageSize  = 1 << 20
	pagesKept = 8
)

// pages reads a file in large pieces, and keeps the last few. Blocks are small, often 16 KB, and each is visited
// twice: to find it, and for its rows.
type pages struct {
	source io.ReaderAt
	size   int64

	lock sync.Mutex
	kept []page // the oldest first
}

type page struct {
	start int64
	data  []byte
}

// read gives fewer bytes only at the end of the file. The caller must not change them.
func (p *pages) read(at, size int64) ([]byte, error) {
	size = min(size, p.size-at)
	if size <= 0 {
		return nil, nil
	} else if size > pageSize {
		return p.fetch(at, size)
	}
	first, err := p.restOfPage(at)
	if err != nil {
		return nil, err
	}
	have := int64(len(first))
	if size <= have {
		return first[:size], nil
	}
	second, err := p.restOfPage(at + have)
	if err != nil {
		return nil, err
	}
	return slices.Concat(first, second[:size-have]), nil
}

func (p *pages) restOfPage(at int64) ([]byte, error) {
	start := at - at%pageSize
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, kept := range p.kept {
		if kept.start == start {
			return kept.data[at-start:], nil
		}
	}
	data, err := p.fetch(start, min(pageSize, p.size-start))
	if err != nil {
		return nil, err
	}
	if len(p.kept) == pagesKept {
		p.kept = slices.Delete(p.kept, 0, 1)
	}
	p.kept = append(p.kept, page{start, data})
	return data[at-start:], nil
}

func (p *pages) fetch(at, size int64) ([]byte, error) {
	data := make([]byte, size)
	n, err := p.source.ReadAt(data, at)
	if n == len(data) {
		return data, nil
	} else if err == io.EOF {
		err = table.Damaged(at+int64(n), "", "expected a file of %d bytes, found its end", p.size)
	}
	return nil, err
}
