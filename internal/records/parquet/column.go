package parquet

import (
	"hash/crc32"
	"math/bits"

	"splittool/internal/records/table"
)

const (
	pageData       = 0
	pageDictionary = 2
	pageDataV2     = 3
)

// A column reads the pages of one leaf in one row group.
type column struct {
	leaf     *node
	meta     chunkMeta
	spell    speller
	inflater *inflater

	pages      cursor
	start, end int64 // of pages, in the file
	pageStart  int64
	left       int64 // entries in the chunk that are not yet taken
	leftInPage int32 // and those in the page whose levels are not yet read
	buffer     []byte

	isLoaded   bool // def and rep are those of the next entry
	def, rep   uint32
	defs, reps runs

	value   func() []byte // nil if the page uses the dictionary
	indexes runs
	words   []byte   // the dictionary, as JSON
	bounds  []uint32 // of each word
}

// load reads the levels of the next entry.
func (c *column) load() {
	if c.left <= 0 {
		fail("the column has too few values for the rows of its group")
	}
	for c.leftInPage == 0 {
		c.readPage()
	}
	c.leftInPage--
	c.isLoaded = true
	if c.leaf.def > 0 {
		c.def = c.defs.next()
	}
	if c.leaf.rep > 0 {
		c.rep = c.reps.next()
	}
	if c.def > c.leaf.def || c.rep > c.leaf.rep {
		fail("expected levels of at most %d and %d, found %d and %d", c.leaf.def, c.leaf.rep, c.def, c.rep)
	}
}

func (c *column) appendValue(out []byte) []byte {
	if c.value != nil {
		return c.spell(out, c.value())
	}
	i := int(c.indexes.next())
	if i+1 >= len(c.bounds) {
		fail("expected an index into a dictionary of %d values, found %d", max(0, len(c.bounds)-1), i)
	}
	return append(out, c.words[c.bounds[i]:c.bounds[i+1]]...)
}

func (c *column) readPage() {
	c.pageStart = c.end - int64(len(c.pages))
	var h pageHeader
	length, err := unmarshal(c.pages, &h)
	if err != nil {
		fail("the page's header is damaged: %v", err)
	}
	c.pages.take(length)
	data := cursor(c.pages.take(int(h.Stored)))
	if h.CRC.Valid {
		if sum := crc32.ChecksumIEEE(data); sum != uint32(h.CRC.V) {
			fail("expected a page with the checksum %08x, found %08x", uint32(h.CRC.V), sum)
		}
	}
	switch {
	case h.Type == pageDictionary:
		c.readDictionary(c.inflater.inflate(c.meta.Codec, &c.buffer, data, int(h.Size)), h.Dictionary.Values)
	case h.Type == pageData && h.V1.Valid && h.V1.V.Values >= 0:
		if c.leftInPage = h.V1.V.Values; c.leftInPage == 0 {
			return
		}
		data = c.inflater.inflate(c.meta.Codec, &c.buffer, data, int(h.Size))
		c.startLevels(&c.reps, &data, c.leaf.rep, h.V1.V.RepEncoding)
		c.startLevels(&c.defs, &data, c.leaf.def, h.V1.V.DefEncoding)
		c.startValues(data, h.V1.V.Encoding)
	case h.Type == pageDataV2 && h.V2.Valid && h.V2.V.Values >= 0:
		page := h.V2.V
		c.leftInPage = page.Values
		c.reps.reset(data.take(int(page.RepLength)), bits.Len32(c.leaf.rep))
		c.defs.reset(data.take(int(page.DefLength)), bits.Len32(c.leaf.def))
		if page.IsCompressed.V || !page.IsCompressed.Valid {
			data = c.inflater.inflate(c.meta.Codec, &c.buffer, data, int(h.Size-page.RepLength-page.DefLength))
		}
		c.startValues(data, page.Encoding)
	case h.Type == pageData || h.Type == pageDataV2:
		fail("the page's header has no count of values")
	}
}

func (c *column) startLevels(levels *runs, data *cursor, highest uint32, encoding int32) {
	switch width, count := bits.Len32(highest), int(c.leftInPage); {
	case highest == 0:
	case encoding == encodingRLE:
		levels.reset(data.sized(), width)
	case encoding == encodingBitPacked:
		*levels = runs{packed: data.take((count*width + 7) / 8), width: width, count: count, isHighFirst: true}
	default:
		fail("expected levels in RLE or BIT_PACKED, found encoding %d", encoding)
	}
}

// readDictionary spells each value once, for all the rows that have it.
func (c *column) readDictionary(data cursor, count int32) {
	next := c.plain(data)
	c.words, c.bounds = c.words[:0], append(c.bounds[:0], 0)
	for range count {
		if c.words = c.spell(c.words, next()); len(c.words) > table.MaxPiece {
			fail("the dictionary takes more than %d bytes", table.MaxPiece)
		}
		c.bounds = append(c.bounds, uint32(len(c.words)))
	}
}
