package codec

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// MaxZstdWindow is the most history that a zstd frame may ask for. It is libzstd's own default.
const MaxZstdWindow = 128 << 20

const gzipMagic, lz4ToolMagic = "\x1f\x8b", "\x04\x22\x4d\x18"

// A joinedDecoder reads one gzip member, or one zlib stream, after another.
type joinedDecoder struct {
	start  func(*joinedDecoder) error // points stream at the next one, and keeps its buffers
	in     *input
	stream io.Reader
}

func newGzip() decoder { return &joinedDecoder{start: startGzip, stream: new(gzip.Reader)} }

// newZlib reads what Hadoop calls deflate.
func newZlib() decoder { return &joinedDecoder{start: startZlib} }

func (d *joinedDecoder) reset(in *input) error {
	d.in = in
	return d.start(d)
}

func (d *joinedDecoder) Read(p []byte) (int, error) {
	n, err := d.stream.Read(p)
	if err == io.EOF && !d.in.atEnd() {
		err = d.start(d)
	}
	return n, err
}

func startGzip(d *joinedDecoder) error {
	head, _ := d.in.Peek(len(gzipMagic))
	if !strings.HasPrefix(gzipMagic, string(head)) {
		return &Error{Offset: d.in.offset(), Problem: "expected a gzip header, which starts with 1f 8b"}
	}
	member := d.stream.(*gzip.Reader)
	err := member.Reset(d.in.Reader)
	if err == io.EOF {
		return io.ErrUnexpectedEOF // Hadoop fails on an empty file too.
	}
	member.Multistream(false)
	return err
}

func startZlib(d *joinedDecoder) (err error) {
	if used, ok := d.stream.(zlib.Resetter); ok {
		return used.Reset(d.in.Reader, nil)
	}
	d.stream, err = zlib.NewReader(d.in.Reader)
	return err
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

func newZstd() decoder {
	frames, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), // only a bad option fails
		zstd.WithDecoderMaxWindow(MaxZstdWindow), zstd.WithDecoderMaxMemory(MaxZstdWindow))
	return &zstdDecoder{frames: frames}
}

func (d *zstdDecoder) reset(in *input) error {
	d.in = in
	return d.frames.Reset(in.Reader)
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
