package figures

import (
	"fmt"
	"strings"
	"testing"
)

func TestFilesKeepTheirNumbersAndOrder(t *testing.T) {
	paths := []string{"", "a", "/", "/t/z", "/t/a", "/t/d/a", "/t/d", "/t/d-1/a"}
	for i := range 200 {
		paths = append(paths, fmt.Sprintf("/t/%d/part-%d", i%13, i))
	}
	var files Files
	for range 2 {
		for i, path := range paths {
			if id := files.ID(path, ""); int(id) != i || files.Path(id) != path {
				t.Fatalf("%q has the number %d, which is of %q; want %d", path, id, files.Path(id), i)
			}
		}
	}
	for x := range paths {
		for y := range paths {
			if got, want := files.Compare(int32(x), int32(y)), strings.Compare(paths[x], paths[y]); got != want {
				t.Fatalf("%q and %q compare as %d, want %d", paths[x], paths[y], got, want)
			}
		}
	}
	if id := files.ID("/t/a", "another reader"); int(id) != len(paths) {
		t.Errorf("under another reader, a file has the number %d", id)
	}
}
