package rule_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/rule"
	"splittool/internal/rule/inputtest"
	"splittool/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newClient(t *testing.T, lines rule.LineCounter, format string, settings ...string) *rule.Client {
	t.Helper()
	choice := rule.Choice{Settings: conf.New(), Format: format}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		choice.Settings.Set(key, value)
	}
	config, err := choice.Over(nil)
	must(t, err)
	client, err := rule.NewClient(config, lines)
	must(t, err)
	return client
}

// stage does what Hadoop's client did for a case, whose files are at root.
func stage(t *testing.T, c inputtest.Case, root string) (staged []inputtest.Split, err error) {
	from := store.NewChosen(t.Context())
	from.Allow(root)
	client := newClient(t, rule.ReadLines(from), "", c.Settings...)
	if err := client.CheckSettings(); err != nil {
		return nil, err
	}
	var patterns []string
	for _, path := range rule.SplitPaths(strings.ReplaceAll(c.Input, inputtest.Root, root)) {
		patterns = append(patterns, rule.Qualify(path))
	}
	lister := rule.Lister{From: from, Config: client.Config}
	files, err := lister.Files(client.Format, patterns)
	if err != nil {
		return nil, err
	}
	splits, err := client.Splits(slices.Values(files))
	for _, split := range splits {
		one := inputtest.Split{Class: strings.TrimPrefix(client.SplitClass(), "org.apache.hadoop."), Locations: split.Hosts}
		for _, in := range split.Inputs {
			path := strings.Replace(in.Path, root, inputtest.Root, 1)
			one.Inputs = append(one.Inputs, inputtest.Range{Path: path, Start: int(in.Start), Length: int(in.Length)})
		}
		staged = append(staged, one)
	}
	return staged, err
}

// TestClientsAnswers repeats random cases that conformance's TestSplit put to Hadoop 3.4.2.
func TestClientsAnswers(t *testing.T) {
	data, err := os.ReadFile("../../testdata/split/client.jsonl")
	must(t, err)
	lines := slices.Collect(bytes.Lines(data))
	if len(lines) < 50 {
		t.Fatalf("there are only %d cases", len(lines))
	}
	for i, line := range lines {
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) {
			var c inputtest.Case
			must(t, json.Unmarshal(line, &c))
			root := c.Files.Serve(t)
			splits, err := stage(t, c, root)
			if c.Failure != "" {
				c.MustQuote(t, strings.ReplaceAll(fmt.Sprintln(err), root, inputtest.Root))
				return
			}
			must(t, err)
			c.MustGive(t, splits)
		})
	}
}

// filesOf gives some files of one size, each in one block.
func filesOf(count int, name string, size int64) rule.Files {
	files := make([]hadoop.FileStatus, count)
	for i := range files {
		files[i] = hadoop.FileStatus{Path: fmt.Sprintf("hdfs://nn1/%d/%s", i, name), Size: size, BlockSize: 128 << 20}
	}
	return slices.Values(files)
}

func TestBillionsOfSplitsAreRefused(t *testing.T) {
	for _, format := range []string{"text", "combine-text"} {
		_, err := newClient(t, nil, format, conf.KeyMaxSize+"=256").Splits(filesOf(4, "a", 1<<40))
		if tooMany, ok := errors.AsType[*rule.TooManyError](err); !ok || tooMany.Count != 4<<40/256 {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestTowardKeepsItsPromise(t *testing.T) {
	const oldAPI = conf.KeyNewAPI + "=false"
	for _, c := range []struct {
		format, setting string
		files           rule.Files
		wanted          int64
		combines        bool
	}{
		{"text", "", filesOf(3, "a", 1<<30), 300, false},
		{"text", oldAPI, filesOf(3, "a", 1<<30), 6, false},
		{"text", "", filesOf(1000, "a.gz", 1000), 10, true},
		{"sequence", oldAPI, filesOf(1000, "a", 1000), 1, true},
		{"combine-text", conf.KeyMinPerNode + "=1", filesOf(1000, "a", 1000), 50, true},
	} {
		client := newClient(t, nil, c.format, strings.Fields(c.setting)...)
		advice, err := client.Toward(c.files, c.wanted)
		must(t, err)
		changed := client.With(advice.Values())
		splits, err := changed.Splits(c.files)
		must(t, err)
		if advice.Maps != c.wanted || int64(len(splits)) != c.wanted || (changed.Rule == rule.Combined) != c.combines {
			t.Errorf("%s toward %d: %v gives %d splits", c.format, c.wanted, advice, len(splits))
		}
	}
}

func TestTowardSaysWhyNot(t *testing.T) {
	for _, c := range []struct {
		format          string
		files           rule.Files
		wanted, nearest int64
		why             string
	}{
		{"text", filesOf(2, "a.gz", 1<<30), 100, 2, "2 compressed files cannot be cut"},
		{"keyvalue", filesOf(100, "a", 1000), 2, 100, "no format that combines"},
		{"sequence", filesOf(100, "data", 1000), 2, 100, "no format that combines"}, // MapFiles
		{"text", filesOf(1, "a", 10), 100, 10, "too small"},
	} {
		_, err := newClient(t, nil, c.format).Toward(c.files, c.wanted)
		if no, ok := errors.AsType[*rule.UnreachableError](err); !ok || no.Nearest != c.nearest || !strings.Contains(no.Why, c.why) {
			t.Errorf("%s toward %d: got %v, want %q", c.format, c.wanted, err, c.why)
		}
	}
}

func TestExplainSpellsSizesExactly(t *testing.T) {
	for size, want := range map[string]string{"256000000": "256,000,000", "268435456": "256 MiB", "4096": "4 KiB", "1000": "1,000"} {
		rule, _ := newClient(t, nil, "text", conf.KeyMaxSize+"="+size).Explain(filesOf(1, "a", 1<<30))
		if !strings.Contains(rule, "maxsize "+want+",") {
			t.Errorf("no %q in %q", want, rule)
		}
	}
}
