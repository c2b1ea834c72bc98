package logs

import (
	"cmp"
	"slices"
	"strings"

	"splittool/internal/javaser"
)

const maxIFileIndex = 64 << 20

// An indexedLog is where one log lies in an IFile.
type indexedLog struct {
	container, name, compression string
	start, size                  int64
}

// parseIFileIndex returns the logs that an index names, in the order of the file. They must lie side
// by side before end. The index is a Java object: a list of uploads, each a map from a container to
// the list of its logs.
func parseIFileIndex(index string, end int64) (logs []indexedLog, ok bool) {
	root := javaser.Parse(index)
	compression := root.Field("compressName")
	if compression == nil || root.Field("logMetas") == nil {
		return nil, false
	}
	// An object can be named many times, which would multiply the work at each level.
	seen := map[*javaser.Value]bool{}
	items := func(collection *javaser.Value) []*javaser.Value {
		if collection == nil || seen[collection] {
			return nil
		}
		seen[collection] = true
		return collection.Elements
	}
	for _, upload := range items(root.Field("logMetas")) {
		for _, list := range items(upload.Field("logMetas")) { // keys too, which have no items
			for _, entry := range items(list) {
				container, name := entry.Field("containerId"), entry.Field("fileName")
				start, size := entry.Field("startIndex"), entry.Field("fileCompressedSize")
				if container == nil || name == nil || start == nil || size == nil {
					return nil, false
				}
				if start.Bits == 0 { // the node manager could not write this log
					continue
				}
				logs = append(logs, indexedLog{
					container: strings.Clone(container.Text), name: strings.Clone(name.Text),
					compression: compression.Text[:min(len(compression.Text), 16)],
					start:       start.Bits, size: size.Bits,
				})
			}
		}
	}
	slices.SortStableFunc(logs, func(a, b indexedLog) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.size, b.size))
	})
	free := int64(markerSize)
	for _, log := range logs {
		if log.start < free || log.size < 0 || log.size > end-log.start {
			return nil, false
		}
		free = log.start + log.size
	}
	return logs, true
}
