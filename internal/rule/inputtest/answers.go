package inputtest

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Root stands for the URL of a Case's tree.
const Root = "ROOT"

// A Case is a question for Hadoop's client, with its answer.
type Case struct {
	Input    string   `json:"input"`
	Settings []string `json:"settings"`
	Files    Tree     `json:"files"`

	Failure string  `json:"failure,omitempty"`
	Splits  []Split `json:"splits,omitempty"`
}

// A Split is one that was staged. Its class is without org.apache.hadoop.
type Split struct {
	Class     string   `json:"class"`
	Inputs    []Range  `json:"inputs"`
	Locations []string `json:"locations"`
}

// A Range is a part of a file.
type Range struct {
	Path   string `json:"path"`
	Start  int    `json:"start"`
	Length int    `json:"length"`
}

// MustGive requires splits to be the client's, in its order.
func (c Case) MustGive(t *testing.T, splits []Split) {
	t.Helper()
	for i, want := range c.Splits[:min(len(splits), len(c.Splits))] {
		if got := splits[i]; got.Class != want.Class || !slices.Equal(got.Inputs, want.Inputs) || !c.sameHosts(got, want) {
			t.Fatalf("split %d is\n%v\nand the client's\n%v", i, got, want)
		}
	}
	if len(splits) != len(c.Splits) {
		t.Fatalf("split makes %d splits, and Hadoop's client %d", len(splits), len(c.Splits))
	}
}

var exceptionName = regexp.MustCompile(`^[\w.$]+\.(\w+): `)

// MustQuote requires a message to name the client's exception and to hold each line of it, however it is wrapped.
func (c Case) MustQuote(t *testing.T, message string) {
	t.Helper()
	unwrap := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	want := exceptionName.ReplaceAllString(c.Failure, "$1\n")
	if strings.HasPrefix(want, "NullPointerException") {
		want = "NullPointerException" // Its message differs between releases of Java.
	}
	for line := range strings.Lines(want) {
		if !strings.Contains(unwrap(message), unwrap(line)) {
			t.Fatalf("split says\n%sbut Hadoop throws\n%s", message, c.Failure)
		}
	}
}

// sameHosts allows for the one choice that Hadoop leaves to chance. For a split of several blocks, the old API
// ranks racks, and then hosts, by the bytes that they hold. It breaks ties by addresses in memory.
func (c Case) sameHosts(got, want Split) bool {
	if slices.Equal(got.Locations, want.Locations) {
		return true
	}
	input := want.Inputs[0]
	f := c.Files[strings.TrimPrefix(input.Path, Root+"/")]
	if want.Class != "mapred.FileSplit" || input.Start%f.BlockSize+input.Length <= f.BlockSize {
		return false
	}
	held, rackOf := map[string]int{}, map[string]string{}
	for i, block := range f.Blocks {
		overlap := max(0, min((i+1)*f.BlockSize, input.Start+input.Length)-max(i*f.BlockSize, input.Start))
		holders := map[string]bool{}
		for replica := range strings.FieldsSeq(block) {
			rack, host := path.Split(replica)
			holders[rack], holders[host], rackOf[host] = true, true, rack
		}
		for holder := range holders {
			held[holder] += overlap
		}
	}
	return slices.EqualFunc(got.Locations, want.Locations, func(a, b string) bool {
		return held[rackOf[a]] == held[rackOf[b]] && (held[a] == held[b] || hasTwin(rackOf[a], rackOf, held))
	})
}

// hasTwin reports whether another rack holds just as many bytes.
func hasTwin(rack string, rackOf map[string]string, held map[string]int) bool {
	for _, other := range rackOf {
		if other != rack && held[other] == held[rack] {
			return true
		}
	}
	return false
}
