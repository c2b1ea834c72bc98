package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"splittool/format"
)

func succeed[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func splitsOf(t *testing.T, dir string) (splits []*format.Split) {
	t.Helper()
	job := succeed(format.OpenFS(os.DirFS(dir), "."))
	defer func() { _ = job.Close() }()
	for s, err := range job.All() {
		if err != nil {
			t.Fatal(err)
		}
		splits = append(splits, s.Clone())
	}
	return splits
}

func create(dir string, splits ...*format.Split) error {
	out := succeed(format.Create(dir))
	for _, s := range splits {
		_ = out.Write(s) // Close reports the error
	}
	return out.Close()
}

const multiBlock = "../testdata/corpus/multi-block"

func TestCreateGivesHadoopsBytes(t *testing.T) {
	var splits []*format.Split
	for _, s := range splitsOf(t, multiBlock) {
		in := s.Inputs[0]
		splits = append(splits, format.NewFileSplit(in.Path, in.Start, in.Length, s.Locations...))
	}
	dir := filepath.Join(t.TempDir(), "new")
	if err := create(dir, splits...); err != nil {
		t.Fatal(err)
	}
	written := succeed(os.ReadDir(dir))
	for _, entry := range written {
		got, want := succeed(
			os.ReadFile(filepath.Join(dir, entry.Name())),
		), succeed(
			os.ReadFile(filepath.Join(multiBlock, entry.Name())),
		)
		if !bytes.Equal(got, want) {
			t.Errorf("%s differs", entry.Name())
		}
	}
	if _, err := format.Create(dir); len(written) != 4 || !errors.Is(err, fs.ErrExist) {
		t.Errorf("%d files, and a second Create gave %v", len(written), err)
	}
}

func TestEditsAreWrittenOrRefused(t *testing.T) {
	for name, c := range map[string]struct {
		edit    func(*format.Split)
		refused bool
	}{
		"SetField":      {edit: func(s *format.Split) { _ = s.SetField("split.start", 5) }},
		"Fields itself": {edit: func(s *format.Split) { s.Fields[0].Fields[1].Int = 5 }},
		"Inputs":        {func(s *format.Split) { s.Inputs[0].Start = 5 }, true},
		"no Inputs":     {func(s *format.Split) { s.Inputs = nil }, true},
		"Raw":           {func(s *format.Split) { s.Raw = true }, true},
	} {
		s, dir := splitsOf(t, "../testdata/corpus/hive")[0], t.TempDir()
		c.edit(s)
		err := create(dir, s)
		if _, refused := errors.AsType[*format.FieldError](err); refused != c.refused {
			t.Errorf("%s: got %v", name, err)
		} else if refused && len(succeed(os.ReadDir(dir))) > 0 {
			t.Errorf("%s: files were left", name)
		} else if !refused && splitsOf(t, dir)[0].Inputs[0].Start != 5 {
			t.Errorf("%s: the edit was lost", name)
		}
	}
}

func TestEntriesInAnyOrder(t *testing.T) {
	splits, dir := splitsOf(t, multiBlock), t.TempDir()
	slices.Reverse(splits[2:])
	var meta bytes.Buffer
	w := format.NewWriter(nil, &meta, format.Header{Count: len(splits)}, format.Options{})
	for _, s := range splits {
		_ = w.Write(s)
	}
	records := succeed(os.ReadFile(filepath.Join(multiBlock, format.SplitFile)))
	err := errors.Join(w.Close(), os.WriteFile(filepath.Join(dir, format.MetaFile), meta.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, format.SplitFile), records, 0o600))
	if got := splitsOf(t, dir); err != nil || fmt.Sprint(got) != fmt.Sprint(splits) {
		t.Errorf("got %v (%v), want %v", got, err, splits)
	}

	job := succeed(format.Open(dir))
	defer func() { _ = job.Close() }()
	var got []*format.Split
	err = format.Each(job.Source(), func(s *format.Split) error {
		got = append(got, s.Clone())
		return nil
	})
	if err != nil || fmt.Sprint(got) != fmt.Sprint(splits) {
		t.Errorf("Source gave %v (%v), want %v", got, err, splits)
	}
	if s := succeed(job.At(splits[4].Offset)); !slices.Equal(s.Inputs, splits[4].Inputs) {
		t.Errorf("At gave %v", s)
	}
	if _, err := job.At(int64(len(records))); err == nil {
		t.Error("At found a split at the end of the file")
	}
}
