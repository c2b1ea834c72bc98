package spark

import (
	"bytes"
	"io"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/debugstring"
	"splittool/internal/spark/decode"
	"splittool/internal/spark/eventlog"
	"splittool/internal/spark/lineage"
	"splittool/internal/textfile"
)

var rddsKey = textfile.Pattern(`"rdds"\s*:`)

// Plan plans a lineage document, a debug string or an event log, whichever r holds.
// If a log is damaged, it returns the plan up to the damage along with the error.
func Plan(r io.Reader, opts plan.Options) (*plan.Plan, error) {
	in, err := decode.Unpack(r)
	if err != nil {
		return nil, err
	}
	head, _ := in.Peek(decode.PeekSize) // a failure comes back with the next read
	isLog := eventlog.MayBe(head)
	isLineage := !isLog && (bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) || rddsKey().Match(head))
	if len(opts.Splits) > 0 && !isLineage {
		return nil, plan.ErrSplitsUnused
	}
	if isLog {
		return eventlog.Plan(eventlog.File(in), opts)
	}
	data, err := io.ReadAll(io.LimitReader(in, plan.MaxText+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > plan.MaxText:
		return nil, plan.Invalid("more than %s, and not an event log", render.Size(plan.MaxText))
	case len(bytes.TrimSpace(data)) == 0:
		return nil, plan.Invalid("the input is empty")
	case isLineage:
		p, _, err := lineage.Read(data, opts)
		return p, err
	}
	return debugstring.Read(string(data), opts)
}
