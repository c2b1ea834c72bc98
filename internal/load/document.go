package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/output"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/textfile"
)

// IsDocument reports whether the input is JSON.
func (in *Input) IsDocument() bool { return in.job != nil && in.job.Document != nil }

// Build writes the split files of a JSON document into dir.
func (in *Input) Build(dir string) (convert.Result, error) {
	document := in.job.Document
	if err := document.Spool(true); err != nil {
		return convert.Result{}, err
	}
	file, err := os.Open(document.Place.String())
	if err != nil {
		return convert.Result{}, err
	}
	defer func() { _ = file.Close() }()
	readTwice := in.Engine.Watch("building", 2*document.Size(), file)
	result, err := convert.FromJSON(dir, struct {
		io.Reader
		io.Seeker
	}{readTwice, file}, in.job.Classes)
	if _, isInvalid := errors.AsType[*convert.Error](err); isInvalid {
		err = fmt.Errorf("%s: %w", in.Name(), err)
	}
	for _, warning := range result.Warnings {
		in.Warn(in.Name() + ": " + warning)
	}
	return result, err
}

// buildAside gives a document's job the files that it builds, in a temporary directory.
func (in *Input) buildAside() error {
	dir, err := output.TempDir("")
	if err != nil {
		return err
	}
	result, err := in.Build(dir)
	if err != nil {
		return err
	}
	built, err := staging.Find(store.Local(dir), false)
	if err != nil {
		return err
	}
	j := in.job
	for _, file := range built.Files() {
		file.Name = j.Name + " (as " + file.Place.Base() + ")"
	}
	j.Split, j.Meta, j.Classes, j.Dir, j.Alone = built.Split, built.Meta, result.Classes, nil, true
	return nil
}

// A document's first split has these keys if it has no class, as a partition of Spark has none.
var classless = textfile.Pattern(`"splits"\s*:\s*\[\s*\{\s*(?:"input_length"[^,]*,\s*)?"locations"[^\]]*\]\s*,\s*"inputs"`)

// computed reads a document of splits that no files could hold.
func (in *Input) computed(opts run.Options) (*run.Run, error) {
	if !in.IsDocument() || !classless().Match(asText(in.job.Document.Head)) {
		return nil, errNotMine
	}
	file, err := in.job.Document.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var document struct {
		Splits []struct {
			Locations []string
			Inputs    []format.Range
		}
	}
	if err := json.UnmarshalRead(textfile.NewReader(file), &document, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, run.Invalidf("%s: expected splits with locations and inputs: %w", in.Name(), err)
	}
	inputs := make([]run.Input, len(document.Splits))
	for i, s := range document.Splits {
		inputs[i] = run.Input{Ranges: s.Inputs, Hosts: s.Locations}
	}
	r := mapreduce.OfSplits(in.Name(), inputs, nil, opts)
	r.InputStage().Title = in.Name()
	return r, nil
}

func asText(head []byte) []byte {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(head))) // neither reader can fail
	return text
}
