package rule

import (
	"strings"

	"splittool/internal/records/codec"
)

// The kinds of file that can be cut only at places which their sizes do not show.
const (
	Parquet = "Parquet"
	ORC     = "ORC"
	LZO     = "LZO"
)

// KindByName returns Parquet, ORC or the name of a codec that Hadoop does not ship, if a file is named so.
func KindByName(path string) string {
	switch addOn := codec.AddOnForPath(path); {
	case addOn != nil:
		return addOn.Name
	case strings.HasSuffix(path, ".parquet"):
		return Parquet
	case strings.HasSuffix(path, ".orc"):
		return ORC
	}
	return ""
}

// WhyNotCut says why there is no advice to cut a kind of file. It returns "" for any other kind.
func WhyNotCut(kind string) string {
	switch kind {
	case Parquet:
		return "Parquet is read in whole row groups, so a smaller piece may hold no rows."
	case ORC:
		return "ORC is read in whole stripes, so a smaller piece may hold no rows."
	case LZO:
		return "LZO can be cut only if it has an index (.lzo.index), and the input format is one that reads it."
	case "xz":
		return "xz needs a codec that Hadoop does not ship, and only that codec knows where it can be cut."
	}
	return ""
}

// A NoAdviceError says why no settings are offered, although some might give the number of maps.
type NoAdviceError struct{ Why string }

func (e *NoAdviceError) Error() string { return "no settings are offered. " + e.Why }

// NotToCut returns the error for a file of one of these kinds.
func NotToCut(path, kind string) error {
	return &NoAdviceError{path + " is " + kind + ". " + WhyNotCut(kind)}
}
