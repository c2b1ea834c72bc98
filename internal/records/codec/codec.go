// Package codec reads compressed data. It picks a codec by a file's name, as Hadoop's CompressionCodecFactory does,
// or by the first bytes, which suits Spark's logs.
package codec

import (
	"bytes"
	"slices"
	"strings"
)

const stock = "org.apache.hadoop.io.compress."

// A Codec is one kind of compression, in one framing.
type Codec struct {
	Name          string
	Suffix, Class string // empty if Hadoop has no such codec
	Splittable    bool   // a map can start in the middle of a file
	Framed        bool   // the data is in Hadoop's chunks, each after its length

	magic      string         // the first bytes, for ForMagic
	newDecoder func() decoder // nil if we cannot read it
}

var codecs = []*Codec{
	{Name: "gzip", Suffix: ".gz", Class: stock + "GzipCodec", magic: gzipMagic, newDecoder: newGzip},
	{Name: "bzip2", Suffix: ".bz2", Class: stock + "BZip2Codec", Splittable: true, newDecoder: newBzip2},
	{Name: "deflate", Suffix: ".deflate", Class: stock + "DefaultCodec", newDecoder: newZlib},
	{Name: "deflate", Suffix: ".deflate", Class: stock + "DeflateCodec", newDecoder: newZlib},
	{Name: "Snappy", Suffix: ".snappy", Class: stock + "SnappyCodec", Framed: true, newDecoder: newSnappy},
	{Name: "LZ4", Suffix: ".lz4", Class: stock + "Lz4Codec", Framed: true, newDecoder: newLZ4},
	{Name: "zstd", Suffix: ".zst", Class: stock + "ZStandardCodec", magic: "\x28\xb5\x2f\xfd", newDecoder: newZstd},

	// Hadoop needs an extra jar for these.
	{Name: "LZO", Suffix: ".lzo", Class: "com.hadoop.compression.lzo.LzopCodec"},
	{Name: "LZO", Suffix: ".lzo_deflate", Class: "com.hadoop.compression.lzo.LzoCodec"},
	{Name: "xz", Suffix: ".xz", Class: "io.sensesecure.hadoop.xz.XZCodec", magic: "\xfd7zXZ"},

	// Spark writes these.
	{Name: "lz4", magic: lz4JavaMagic, newDecoder: blocksOf(lz4JavaBlock)},
	{Name: "snappy", magic: snappyJavaMagic, newDecoder: blocksOf(snappyJavaBlock)},
	{Name: "lzf", magic: "ZV\x00", newDecoder: blocksOf(lzfBlock)},
	{Name: "lzf", magic: "ZV\x01", newDecoder: blocksOf(lzfBlock)},

	// Users pack a log with these commands.
	{Name: "lz4", magic: lz4ToolMagic, newDecoder: newLZ4Tool},
	{Name: "bzip2", magic: "BZh"}, // newBzip2 forgives what Hadoop forgives, so it does not suit a log
	{Name: "zip", magic: "PK\x03\x04"},
}

// ForPath returns the codec that a stock Hadoop 3 picks for a file, or nil for none.
func ForPath(path string) *Codec {
	return forSuffix(path, true)
}

// AddOnForPath returns the codec for a file that only an extra jar lets Hadoop read, or nil.
// We cannot read such a file.
func AddOnForPath(path string) *Codec {
	return forSuffix(path, false)
}

// ForClass returns the stock codec with this Java class name, or nil.
func ForClass(class string) *Codec {
	return find(func(c *Codec) bool { return c.isStock() && c.Class == class })
}

// MagicSize is how many bytes [ForMagic] needs.
const MagicSize = 8

// ForMagic returns the codec of data that starts with head, or nil.
func ForMagic(head []byte) *Codec {
	return find(func(c *Codec) bool { return c.magic != "" && bytes.HasPrefix(head, []byte(c.magic)) })
}

func find(matches func(*Codec) bool) *Codec {
	if i := slices.IndexFunc(codecs, matches); i >= 0 {
		return codecs[i]
	}
	return nil
}

// Readable reports whether [Codec.NewReader] may be called.
func (c *Codec) Readable() bool { return c.newDecoder != nil }

// SplitByAddOn reports whether a job splits these files with SplittableGzipCodec. It takes io.compression.codecs.
func (c *Codec) SplitByAddOn(classes string) bool {
	return c.Suffix == ".gz" && strings.Contains(classes, "SplittableGzipCodec")
}

func (c *Codec) isStock() bool { return strings.HasPrefix(c.Class, stock) }

// Hadoop ignores case, and wants at least one character before the suffix.
func forSuffix(path string, isStock bool) *Codec {
	dot := strings.LastIndexByte(path, '.')
	if dot <= 0 || path[dot-1] == '/' {
		return nil
	}
	suffix := path[dot:]
	for _, c := range codecs {
		// This runs for each of a million files, and one letter rules out most codecs.
		if len(c.Suffix) == len(suffix) && c.Suffix[1] == suffix[1]|0x20 && strings.EqualFold(suffix, c.Suffix) && c.isStock() == isStock {
			return c
		}
	}
	return nil
}
