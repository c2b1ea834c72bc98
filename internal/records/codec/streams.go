package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// MaxZstdWindow is the most history that a zstd frame may ask for. It is libzstd's own default.
const MaxZstdWindow = 128 << 20

const gzipMagic, lz4ToolMagic = "\x1f\x8b", "\x04\x22\x4d\x18"

// gzipDecoder reads one member after another.
type gzipDecoder struct {
	in     *input
	member gzip.Reader
}

func newGzip() decoder { return new(gzipDecoder) }

func (d *gzipDecoder) reset(in *input) error {
	d.in = in
	head, _ := in.Peek(len(gzipMagic))
	if !bytes.HasPrefix([]byte(gzipMagic), head) {
		return &Error{Offset: in.offset(), Problem: "expected a gzip header, which starts with 1f 8b"}
	}
	err := d.member.Reset(in.Reader)
	if err == io.EOF {
		return io.ErrUnexpectedEOF // Hadoop fails on an empty file too.
	}
	d.member.Multistream(false)
	return err
}

func (d *gzipDecoder) Read(p []byte) (int, error) {
	n, err := d.member.Read(p)
	if err == io.EOF && !d.in.atEnd() {
		err = d.reset(d.in)
	}
	return n, err
}

// zlibDecoder reads one zlib stream after another, which is what Hadoop calls deflate.
type zlibDecoder struct {
	in     *input
	stream io.Reader
}

func newZlib() decoder { return new(zlibDecoder) }

func (d *zlibDecoder) reset(in *input) (err error) {
	d.in = in
	if used, ok := d.stream.(zlib.Resetter); ok {
		return used.Reset(in.Reader, nil)
	}
	d.stream, err = zlib.NewReader(in.Reader)
	return err
}

func (d *zlibDecoder) Read(p []byte) (int, error) {
	n, err := d.stream.Read(p)
	if err == io.EOF && !d.in.atEnd() {
		err = d.reset(d.in)
	}
	return n, err
}

// lz4ToolDecoder reads the frames of the lz4 command.
type lz4ToolDecoder struct{ *lz4.Reader }

func newLZ4Tool() decoder { return lz4ToolDecoder{lz4.NewReader(nil)} }

func (d lz4ToolDecoder) reset(in *input) error {
	d.Reset(in.Reader)
	return nil
}

// zstdDecoder reads standard frames. With a concurrency of 1 it starts no goroutine, and needs no Close.
type zstdDecoder struct {
	in     *input
	frames *zstd.Decoder
}

func newZstd() decoder { return new(zstdDecoder) }

func (d *zstdDecoder) reset(in *input) (err error) {
	d.in = in
	if d.frames != nil {
		return d.frames.Reset(in.Reader)
	}
	d.frames, err = zstd.NewReader(in.Reader, zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(MaxZstdWindow), zstd.WithDecoderMaxMemory(MaxZstdWindow))
	return err
}

func (d *zstdDecoder) Read(p []byte) (int, error) {
	n, err := d.frames.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = &Error{Offset: d.in.offset(),
			Problem: fmt.Sprintf("a zstd frame is damaged, or needs too large a window; the limit is %d MiB",
				MaxZstdWindow>>20)}
	}
	return n, err
}
