// Package codec picks a file's compression as Hadoop's CompressionCodecFactory does, and reads it.
package codec

import "strings"

const stock = "org.apache.hadoop.io.compress."

// A Codec is one of Hadoop's compression classes.
type Codec struct {
	Name, Suffix, Class string
	Splittable          bool // a map can start in the middle of a file
	Framed              bool // the data is in chunks, each after its length

	newDecoder func() decoder // nil if we cannot read it
}

var stockCodecs = []*Codec{
	{Name: "gzip", Suffix: ".gz", Class: stock + "GzipCodec", newDecoder: newGzip},
	{Name: "bzip2", Suffix: ".bz2", Class: stock + "BZip2Codec", Splittable: true, newDecoder: newBzip2},
	{Name: "deflate", Suffix: ".deflate", Class: stock + "DefaultCodec", newDecoder: newZlib},
	{Name: "deflate", Suffix: ".deflate", Class: stock + "DeflateCodec", newDecoder: newZlib},
	{Name: "Snappy", Suffix: ".snappy", Class: stock + "SnappyCodec", Framed: true, newDecoder: newSnappy},
	{Name: "LZ4", Suffix: ".lz4", Class: stock + "Lz4Codec", Framed: true, newDecoder: newLZ4},
	{Name: "zstd", Suffix: ".zst", Class: stock + "ZStandardCodec", newDecoder: newZstd},
}

var addOnCodecs = []*Codec{
	{Name: "LZO", Suffix: ".lzo", Class: "com.hadoop.compression.lzo.LzopCodec"},
	{Name: "LZO", Suffix: ".lzo_deflate", Class: "com.hadoop.compression.lzo.LzoCodec"},
	{Name: "xz", Suffix: ".xz", Class: "io.sensesecure.hadoop.xz.XZCodec"},
}

// ForPath returns the codec that a stock Hadoop 3 picks for a file, or nil for none.
func ForPath(path string) *Codec { return bySuffix(stockCodecs, path) }

// AddOnForPath returns the codec for a file that only an extra jar lets Hadoop read, or nil.
// We cannot read such a file.
func AddOnForPath(path string) *Codec { return bySuffix(addOnCodecs, path) }

// ForClass returns the stock codec with this Java class name, or nil.
func ForClass(class string) *Codec {
	for _, c := range stockCodecs {
		if c.Class == class {
			return c
		}
	}
	return nil
}

// Hadoop ignores case, and wants at least one character before the suffix.
func bySuffix(codecs []*Codec, path string) *Codec {
	for _, c := range codecs {
		dot := len(path) - len(c.Suffix)
		if dot > 0 && path[dot] == '.' && path[dot-1] != '/' && strings.EqualFold(path[dot:], c.Suffix) {
			return c
		}
	}
	return nil
}
