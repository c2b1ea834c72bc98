//go:build conformance

package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"splittool/format"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the random splits and mutations")
	update = flag.Bool("update", false, "have each release write its folders of testdata/classes again")
)

// written is Java's account of the class that it wrote a job of.
type written struct {
	Class  string
	OldAPI bool `json:"old_api"`
	NewAPI bool `json:"new_api"`
}

func TestClasses(t *testing.T) {
	apis := map[string]format.API{} // of the classes that passed in both directions
	for _, release := range slices.Sorted(maps.Keys(releases)) {
		t.Run(release, func(t *testing.T) {
			java := startJVM(t, release, releases[release]...)
			for _, kind := range ask[[]string](t, java, "kinds") {
				t.Run(kind, func(t *testing.T) {
					wrote := bothDirections(t, java, release, kind)
					if wrote.OldAPI {
						apis[wrote.Class] |= format.OldAPI
					}
					if wrote.NewAPI {
						apis[wrote.Class] |= format.NewAPI
					}
				})
			}
		})
	}
	if strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		return // -run picked some releases, so the totals mean nothing
	}
	t.Logf("%d classes of %d releases pass in both directions", len(apis), len(releases))
	if len(apis) < 30 {
		t.Errorf("only %d classes pass in both directions, want 30 or more", len(apis))
	}
	for _, class := range format.Builtin() {
		if api, ok := apis[class.Name]; ok && api != class.API {
			t.Errorf("%s has the API flags %02b, but its releases implement %02b", class.Name, class.API, api)
		}
	}
}

func bothDirections(t *testing.T, java *jvm, release, kind string) written {
	name := release + "-" + kind
	if *update {
		fixture, err := filepath.Abs(filepath.Join(fixtures, name))
		must(t, err)
		must(t, os.RemoveAll(fixture))
		ask[written](t, java, "write", fixture, kind, "1", "3")
	}
	if !slices.Contains(fixtureNames(t), name) {
		t.Errorf("testdata/classes lacks %s; run with -update", name)
	}

	theirs, ours := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), name)
	wrote := ask[written](t, java, "write", theirs, kind, fmt.Sprint(*seed), "200")
	rows := readsAsExpected(t, theirs)
	readsPrinted(t, java, name, theirs)

	var splits []row
	for _, r := range rows {
		splits = append(splits, row{Class: r.Class, Fields: r.Fields, Locations: r.Locations})
	}
	byHand := map[string]any{"splits": splits}
	if strings.HasPrefix(release, "hadoop-0.") {
		byHand["single_file"] = true
	}
	convertTo(t, ours, byHand)

	readFile(t, ours, sidecar(splitFile)) // Hadoop would pass over a missing one in silence

	// Go's deflate need not give Java's bytes, which moves the offsets too.
	var options []cmp.Option
	if strings.HasPrefix(release, "parquet") || kind == "compressed" {
		options = append(options, cmpopts.IgnoreFields(task{}, "Offset"))
	} else if !strings.HasPrefix(release, "pig-0.17") { // Pig lists its inner classes in hash order
		sameFiles(t, theirs, ours)
	}
	want, got := ask[[]task](t, java, "read", theirs), ask[[]task](t, java, "read", ours)
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Fatalf("Hadoop reads our job otherwise than its own (-its own +ours):\n%s", diff)
	}
	return wrote
}

// convertTo has splittool write the job that a JSON document describes.
func convertTo(t *testing.T, dir string, doc any, flags ...string) {
	t.Helper()
	data, err := json.Marshal(doc)
	must(t, err)
	path := filepath.Join(t.TempDir(), "job.json")
	must(t, os.WriteFile(path, data, 0o644))
	splittool(t, append([]string{"convert", path, "-o", dir}, flags...)...)
}
