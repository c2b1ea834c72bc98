package cat

import (
	"cmp"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/render"
)

// A framing says how a record becomes a line.
type framing struct {
	separator   string // after a key
	dropKey     bool
	offsetAsKey bool // for a format that has no other
	rawBytes    bool
}

// framingOf follows Streaming's PipeMapper for a job that has one, so that its mapper gets the same lines here.
func (p *Printer) framingOf(config *conf.Conf) framing {
	if !config.Has("stream.map.streamprocessor") {
		return framing{separator: "\t"}
	}
	if writer := config.Get("stream.map.input.writer.class"); writer != "" && !strings.HasSuffix(writer, ".TextInputWriter") {
		p.note("these are the records as text; the mapper got them in binary, from %s", render.ShortClass(writer))
	}
	_, class := config.InputFormat()
	dropKey := class == "org.apache.hadoop.mapred.TextInputFormat"
	if setting := strings.ToLower(config.Get("stream.map.input.ignoreKey")); setting == "true" || setting == "false" {
		dropKey = setting == "true"
	}
	return framing{cmp.Or(config.Raw("stream.map.input.field.separator"), "\t"), dropKey, !dropKey, true}
}
