//go:build conformance

package conformance

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

const (
	splitFile = "job.split"
	metaFile  = "job.splitmetainfo"
)

func sidecar(name string) string { return "." + name + ".crc" }

// A mutant is a copy of a sound job with one thing done to it.
type mutant struct {
	*rand.Rand
	files    map[string][]byte
	entries  []task
	what     string
	from, to int // the bytes of the original job.split that changed; none if both are 0
}

var mutations = []func(*mutant){
	(*mutant).flipBit, (*mutant).flipBit, (*mutant).cut, (*mutant).insert, (*mutant).remove,
	(*mutant).overwriteNumber, (*mutant).editCount, (*mutant).editOffset, (*mutant).editLength, (*mutant).replacePath,
}

func mutate(job soundJob, random *rand.Rand) *mutant {
	m := &mutant{Rand: random, files: maps.Clone(job.files), entries: slices.Clone(job.tasks)}
	// Sidecars give most damage away, but only local file systems have them.
	if m.IntN(4) > 0 {
		delete(m.files, sidecar(splitFile))
		delete(m.files, sidecar(metaFile))
	}
	oneOf(m, mutations...)(m)
	return m
}

func (m *mutant) checksummed() bool { return m.files[sidecar(splitFile)] != nil }

func (m *mutant) save(t *testing.T) string {
	dir := t.TempDir()
	for name, data := range m.files {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

func oneOf[T any](m *mutant, choices ...T) T { return choices[m.IntN(len(choices))] }

// spot picks a file and a byte in it.
func (m *mutant) spot() (name string, at int) {
	name = oneOf(m, splitFile, splitFile, metaFile)
	if m.checksummed() && m.IntN(3) == 0 {
		name = sidecar(name)
	}
	return name, m.IntN(len(m.files[name]))
}

func (m *mutant) splice(name string, from, to int, with ...byte) {
	old := m.files[name]
	to = min(to, len(old))
	m.files[name] = slices.Concat(old[:from], with, old[to:])
	m.what = fmt.Sprintf("%s[%d:%d] = %q", name, from, to, with)
	if name == splitFile {
		m.from, m.to = from, to
	}
}

func (m *mutant) flipBit() {
	name, at := m.spot()
	m.splice(name, at, at+1, m.files[name][at]^1<<m.IntN(8))
}

func (m *mutant) cut() {
	name, at := m.spot()
	if name == splitFile && m.IntN(4) == 0 {
		at = int(oneOf(m, m.entries...).Offset)
	}
	m.splice(name, at, math.MaxInt)
}

func (m *mutant) insert() {
	name, at := m.spot()
	m.splice(name, at, at, binary.BigEndian.AppendUint64(nil, m.Uint64())[m.IntN(8):]...)
}

func (m *mutant) remove() {
	name, at := m.spot()
	m.splice(name, at, at+1+m.IntN(oneOf(m, 1, 8, 200)))
}

// overwriteNumber aims at the counts and lengths in a body, which mostly start with zeros.
func (m *mutant) overwriteNumber() {
	at := oneOf(m, regexp.MustCompile("\x00\x00\x00").FindAllIndex(m.files[splitFile], -1)...)[0]
	m.splice(splitFile, at, at+4, binary.BigEndian.AppendUint32(nil, uint32(m.near(1)))...)
}

func (m *mutant) near(n int64) int64 {
	return oneOf(m, n-1, n+1, n+m.Int64N(200)-100, 0, -1, -n, math.MaxInt32, math.MinInt32, n+1<<32, m.Int64())
}

func (m *mutant) editCount() {
	count := m.near(int64(len(m.entries)))
	m.what = fmt.Sprintf("count = %d", count)
	m.writeEntries(count)
}

func (m *mutant) editOffset() {
	i := m.IntN(len(m.entries))
	m.entries[i].Offset = oneOf(m, m.near(m.entries[i].Offset), oneOf(m, m.entries...).Offset)
	m.what = fmt.Sprintf("offset of entry %d = %d", i, m.entries[i].Offset)
	m.writeEntries(int64(len(m.entries)))
}

func (m *mutant) editLength() {
	i := m.IntN(len(m.entries))
	m.entries[i].InputLength = m.near(m.entries[i].InputLength)
	m.what = fmt.Sprintf("length of entry %d = %d", i, m.entries[i].InputLength)
	m.writeEntries(int64(len(m.entries)))
}

// replacePath keeps the framing sound, so that only Hadoop's Path can object.
func (m *mutant) replacePath() {
	data := m.files[splitFile]
	paths := regexp.MustCompile("[\x10-\x7f]hdfs://").FindAllIndex(data, -1)
	if paths == nil {
		m.flipBit()
		return
	}
	var path bytes.Buffer
	for range m.IntN(6) {
		path.WriteString(oneOf(m, "hdfs:", "a", "1", ":", "/", "//", "[", "]", "[::1]", "%", " ", "@", "?", "#", ".", "é"))
	}
	at := oneOf(m, paths...)[0]
	m.splice(splitFile, at, at+1+int(data[at]), append([]byte{byte(path.Len())}, path.Bytes()...)...)
	for i := range m.entries {
		if m.entries[i].Offset > int64(at) {
			m.entries[i].Offset += int64(path.Len() - int(data[at]))
		}
	}
	m.writeEntries(int64(len(m.entries)))
}

// writeEntries is apart from splittool's writer, which would refuse what a mutant needs.
func (m *mutant) writeEntries(count int64) {
	data := appendVLong([]byte("META-SPL\x01"), count)
	for _, entry := range m.entries {
		data = appendVLong(data, int64(len(entry.Locations)))
		for _, host := range entry.Locations {
			data = append(appendVLong(data, int64(len(host))), host...)
		}
		data = appendVLong(appendVLong(data, entry.Offset), entry.InputLength)
	}
	m.files[metaFile] = data
}

func appendVLong(data []byte, n int64) []byte {
	if n >= -112 && n <= 127 {
		return append(data, byte(n))
	}
	first := 0x90
	if n < 0 {
		first, n = 0x88, ^n
	}
	size := (bits.Len64(uint64(n)) + 7) / 8
	return append(append(data, byte(first-size)), binary.BigEndian.AppendUint64(nil, uint64(n))[8-size:]...)
}
