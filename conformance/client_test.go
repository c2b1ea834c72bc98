//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

const (
	newFormatKey = "mapreduce.job.inputformat.class"
	oldFormatKey = "mapred.input.format.class"
	maxSizeKey   = "mapreduce.input.fileinputformat.split.maxsize"
	minSizeKey   = "mapreduce.input.fileinputformat.split.minsize"
)

// An api is a way to write a job. Streaming is built on the old API.
type api string

const (
	newAPI    api = "new"
	oldAPI    api = "old"
	streaming api = "streaming"
)

// formatClass gives the class of a stock input format, such as "Text" or "CombineText".
func (a api) formatClass(name string) string {
	switch {
	case a == newAPI:
		return "org.apache.hadoop.mapreduce.lib.input." + name + "InputFormat"
	case name == "NLine" || strings.HasPrefix(name, "Combine"):
		return "org.apache.hadoop.mapred.lib." + name + "InputFormat"
	}
	return "org.apache.hadoop.mapred." + name + "InputFormat"
}

// using gives the settings that choose an input format.
func (a api) using(class string) []string {
	if a == newAPI {
		return []string{newFormatKey + "=" + class}
	}
	return []string{"mapred.mapper.new-api=false", oldFormatKey + "=" + class}
}

// tryStage has Hadoop's client write a staging directory. The input is left out if it is empty.
func tryStage(t *testing.T, java *jvm, input string, options ...string) (dir string, threw thrown) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "job")
	return dir, java.try(t, new(int), slices.Concat([]string{"call", "Client"}, options, []string{dir, input})...)
}

func stage(t *testing.T, java *jvm, input string, options ...string) string {
	t.Helper()
	dir, threw := tryStage(t, java, input, options...)
	if threw.Failure != "" {
		t.Fatalf("Hadoop's client, given %q: %s", options, threw.Trace)
	}
	return dir
}

// A copied is what a job wrote that copies its records.
type copied struct {
	maps  int
	lines []string // sorted
}

// runCopy runs such a job in the local runner, with options as on its command line.
func runCopy(t *testing.T, java *jvm, a api, input string, options ...string) copied {
	t.Helper()
	result, ok := tryCopy(t, java, a, input, options...)
	if !ok {
		t.Fatalf("the job failed, given %q", options)
	}
	return result
}

func tryCopy(t *testing.T, java *jvm, a api, input string, options ...string) (result copied, ok bool) {
	t.Helper()
	return tryCopyWith(t, java, a, input, options, nil)
}

// tryCopyWith puts words after the job's own generic options, just as they are.
func tryCopyWith(t *testing.T, java *jvm, a api, input string, options, words []string) (result copied, ok bool) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out")
	request := []string{"call", "Copy", string(a)}
	var streamingOptions []string
	for i := 0; i < len(options); i += 2 {
		// Streaming overwrites this setting with its own option.
		if class, ok := strings.CutPrefix(options[i+1], oldFormatKey+"="); ok && a == streaming {
			streamingOptions = []string{"-inputformat", class}
		} else if options[i] == "-mapper" {
			streamingOptions = append(streamingOptions, options[i:i+2]...)
		} else {
			request = append(request, options[i:i+2]...)
		}
	}
	request = slices.Concat(request, words, []string{"-input", input, "-output", output}, streamingOptions)
	if status := ask[int](t, java, request...); status != 0 {
		return result, false
	}
	parts, err := filepath.Glob(filepath.Join(output, "part-*"))
	must(t, err)
	result.maps = len(parts)
	for _, part := range parts {
		result.lines = slices.AppendSeq(result.lines, strings.Lines(string(readFile(t, part))))
	}
	slices.Sort(result.lines)
	return result, true
}

// writeTree makes a new directory of files with the given names and contents.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return root
}

// defines turns KEY=VALUE settings into options, which Hadoop and splittool spell alike.
func defines(settings ...string) []string {
	var options []string
	for _, setting := range settings {
		options = append(options, "-D", setting)
	}
	return options
}

func stagedSplits(t *testing.T, dir, root string) []inputtest.Split {
	t.Helper()
	rows := strings.ReplaceAll(string(splittool(t, "dump", "--format", "jsonl", dir)), root, inputtest.Root)
	splits := decodeAll[inputtest.Split](t, []byte(rows))
	for i := range splits {
		splits[i].Class = strings.TrimPrefix(splits[i].Class, "org.apache.hadoop.")
	}
	return splits
}
