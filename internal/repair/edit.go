package repair

import (
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/survey"
)

// completeEdit mends a FileSplit whose path was changed as text, leaving the size before it wrong.
// The record's true end is known from the next one, so the path is all but its last 16 bytes; the
// entry's length confirms that. It returns nil for any other damage.
func (p *Plan) completeEdit(record int) ([]byte, error) {
	const startAndLength = 16
	r := p.Records[record]
	size := p.End(record) - r.Offset
	if r.State != survey.Misfit || !p.Drifted || size > 1<<16 {
		return nil, nil
	}
	file, err := os.Open(p.Job.Split.Place.String())
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(io.NewSectionReader(file, r.Offset, size), data)
	if err = cmp.Or(err, file.Close()); err != nil {
		return nil, err
	}
	for _, class := range []string{hadoop.NewFileSplit, hadoop.OldFileSplit} {
		mended := format.AppendText(nil, class)
		body, ok := strings.CutPrefix(string(data), string(mended))
		_, prefix := format.ParseVLong(body)
		if !ok || len(body) <= prefix+startAndLength || int64(binary.BigEndian.Uint64(data[size-8:])) != p.Entries[record].Length {
			continue
		}
		if path := body[prefix : len(body)-startAndLength]; hadoop.PathException(path) == "" && !strings.ContainsAny(path, "\x00\r") {
			return append(format.AppendText(mended, path), data[size-startAndLength:]...), nil
		}
	}
	return nil, nil
}
