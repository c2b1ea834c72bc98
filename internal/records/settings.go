package records

import (
	"cmp"
	"fmt"
	"math"
	"unicode/utf16"

	"splittool/internal/conf"
)

const (
	delimiterKey     = "textinputformat.record.delimiter"
	separatorKey     = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
	maxLineLengthKey = "mapreduce.input.linerecordreader.line.maxlength"
	bufferSizeKey    = "io.file.buffer.size"

	defaultBufferSize = 4096 // from core-default.xml
	maxBufferSize     = 16 << 20
)

// settings holds the properties that the job's record reader looks at, and no others.
type settings struct {
	Options
	delimiter     []byte
	separator     byte
	maxLineLength int64
	recordLength  int64
	bufferSize    int
	codecs        string // the classes that the job adds
}

func readSettings(opts Options) (set *settings, err error) {
	c := cmp.Or(opts.Config, conf.New())
	set = &settings{Options: opts, separator: '\t'}
	switch opts.Format {
	case FixedLength:
		set.recordLength, err = recordLength(c)
		return set, err
	case Text:
		// The other formats ignore the delimiter.
		set.delimiter = []byte(c.Raw(delimiterKey))
	case KeyValue:
		// Hadoop takes the low byte of the first Java character.
		if chars := utf16.Encode([]rune(c.Raw(separatorKey))); len(chars) > 0 {
			set.separator = byte(chars[0])
		}
	}

	set.codecs = c.Get(conf.KeyCodecs)
	set.maxLineLength, err = c.Int32(maxLineLengthKey, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	size, err := c.Int32(bufferSizeKey, defaultBufferSize)
	if err != nil {
		return nil, err
	}
	if size <= 0 {
		return nil, fmt.Errorf("%s is %d, but must be above 0", bufferSizeKey, size)
	}
	set.bufferSize = int(min(size, maxBufferSize))
	return set, nil
}

func recordLength(c *conf.Conf) (int64, error) {
	n, err := c.Int32(conf.KeyRecordLength, 0)
	if err == nil && (n <= 0 || n > MaxRecord) {
		err = fmt.Errorf("%s must be set to a length from 1 byte to %d MiB, but is %d", conf.KeyRecordLength, MaxRecord>>20, n)
	}
	return n, err
}
