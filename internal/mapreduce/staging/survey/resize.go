package survey

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"splittool/format"
	"splittool/internal/hadoop"
)

// This file guesses which strings of a record have stale sizes. edit.go puts each guess to the test.

// A resize is a string whose size is not the one written before it.
type resize struct {
	at, width int // of the size
	fixed     bool
	stated    int
	text      string
}

func (r resize) growth() int { return len(r.text) - r.stated }
func (r resize) start() int  { return r.at + r.width }
func (r resize) end() int    { return r.start() + len(r.text) }

func (r resize) trueSize() []byte {
	if r.fixed {
		return binary.BigEndian.AppendUint16(nil, uint16(len(r.text)))
	}
	return format.AppendVLong(nil, int64(len(r.text)))
}

func applyResizes(data string, resizes []resize) string {
	var b strings.Builder
	from := 0
	for _, r := range resizes {
		b.WriteString(data[from:r.at])
		b.Write(r.trueSize())
		from = r.start()
	}
	return b.String() + data[from:]
}

// A sizeForm is a way in which the size before a string may be written.
type sizeForm uint8

const (
	anyVInt   sizeForm = iota
	shortVInt          // below 256; the end of a number before it may look like the start of a longer one
	twoBytes           // as writeUTF has it, or the last two of an int
	intOrVInt          // an int if it starts with two zeros; Hudi has both in one record
)

// sizeBefore reads the size of the string that starts at a position.
func sizeBefore(data string, start int, form sizeForm) (r resize, ok bool) {
	isInt := form == intOrVInt && start >= 4 && data[start-4:start-2] == "\x00\x00"
	if form == twoBytes || isInt {
		if start < 2 {
			return r, false
		}
		stated := binary.BigEndian.Uint16([]byte(data[start-2 : start]))
		return resize{at: start - 2, width: 2, fixed: true, stated: int(stated)}, true
	}
	for _, width := range []int{2, 3, 1} {
		if start < width || width == 3 && form == shortVInt {
			continue
		}
		size, used := format.ParseVLong(data[start-width : start])
		const mostLost = 1024 // bytes, by an edit
		isPlausible := size > 0 && size <= int64(len(data)-start+mostLost)
		if used == width && isPlausible && len(format.AppendVLong(nil, size)) == width {
			return resize{at: start - width, width: width, stated: int(size)}, true
		}
	}
	return r, false
}

// The schemes by which a path is known among other bytes. One that ends another comes after it.
var schemes = strings.Fields(`swebhdfs webhdfs hdfs file viewfs maprfs s3a s3n s3 gs
	abfss abfs wasbs wasb adl o3fs ofs oss har alluxio`)

// resizePaths finds the true size of each path. It starts at its scheme, and ends at the next path's
// size or at a zero byte, with which every number after a path starts.
func resizePaths(data string, form sizeForm) []resize {
	var paths []resize
	for from := 0; ; {
		colon := strings.Index(data[from:], ":/")
		if colon < 0 {
			break
		}
		head := data[:from+colon]
		from += colon + 1
		i := slices.IndexFunc(schemes, func(scheme string) bool { return strings.HasSuffix(head, scheme) })
		if i < 0 {
			continue
		}
		start := len(head) - len(schemes[i])
		r, ok := sizeBefore(data, start, form)
		if !ok {
			r, ok = sizeBefore(data, start, twoBytes)
		}
		if ok {
			paths = append(paths, r)
		}
	}
	for i := range paths {
		end := len(data)
		if i+1 < len(paths) {
			end = max(paths[i+1].at, paths[i].start())
		}
		paths[i].text, _, _ = strings.Cut(data[paths[i].start():end], "\x00")
	}
	return slices.DeleteFunc(paths, func(r resize) bool { return r.growth() == 0 })
}

// A growth is some strings in a row that each gained as many bytes.
type growth struct{ strings, bytes int }

// finalGrowths returns what the string at the end of a record has gained, if there is one. Its size
// is the last byte that is not text or, from 32 bytes on, reads as the first that is.
func finalGrowths(data string) (growths []int) {
	text := strings.LastIndexFunc(data, isUnprintable) + 1
	for start := text; start <= text+1 && start < len(data); start++ {
		r, ok := sizeBefore(data, start, anyVInt)
		r.text = data[start:]
		if ok && r.growth() != 0 {
			growths = append(growths, r.growth())
		}
	}
	return growths
}

// resizeRuns yields every way in which a growth fits printable text in a record.
func resizeRuns(data string, g growth) iter.Seq[[]resize] {
	return func(yield func([]resize) bool) {
		for start := len(className(data)) + 1; start < len(data); start++ {
			for _, form := range []sizeForm{anyVInt, twoBytes} {
				run := runAt(data, start, form, g)
				// Below 128 the last byte of a fixed size is a VInt too, and the guess would come twice.
				if form == twoBytes && len(run) == 1 && run[0].stated < 128 && len(run[0].text) < 128 {
					continue
				}
				if run != nil && !yield(run) {
					return
				}
			}
		}
	}
}

func runAt(data string, start int, form sizeForm, g growth) []resize {
	var run []resize
	for len(run) < g.strings {
		if start > len(data) {
			return nil
		}
		r, ok := sizeBefore(data, start, form)
		size := r.stated + g.bytes
		if !ok || r.stated == 0 || size <= 0 || size > min(len(data)-start, math.MaxUint16) {
			return nil
		}
		r.text = data[start : start+size]
		if strings.ContainsFunc(r.text, isUnprintable) || len(run) > 0 && r.at != run[len(run)-1].end() {
			return nil
		}
		run = append(run, r)
		_, width := format.ParseVLong(data[r.end():])
		if form == twoBytes {
			width = 2
		}
		start = r.end() + width
	}
	return run
}

func isUnprintable(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }

// holdsStrings reports whether each resized string is a whole text field. Inside opaque bytes there
// may be further sizes, which nothing here corrects.
func holdsStrings(fields []format.Field, resizes []resize) bool {
	wanted := map[string]bool{}
	for _, r := range resizes {
		if strings.Contains(r.text, "\r") { // line ends were converted
			return false
		}
		wanted[r.text] = true
	}
	var visit func([]format.Field)
	visit = func(fields []format.Field) {
		for _, f := range fields {
			if f.Kind == format.String {
				delete(wanted, f.Text)
			}
			visit(f.Fields)
		}
	}
	visit(fields)
	return len(wanted) == 0
}

// sameKindOfPaths is false where a wrong guess has made a path of the tail of another.
func sameKindOfPaths(inputs []format.Range) bool {
	for _, in := range inputs {
		scheme := hadoop.Scheme(in.Path)
		if (scheme == "") != (hadoop.Scheme(inputs[0].Path) == "") || hadoop.PathException(in.Path) != "" {
			return false
		}
		if !strings.HasPrefix(hadoop.Unqualified(in.Path), "/") || strings.Count(in.Path, ":/") > 1 {
			return false
		}
	}
	return true
}
