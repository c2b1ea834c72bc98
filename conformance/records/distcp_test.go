//go:build conformance

package records

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/mapreduce/distcp"
)

func TestDistCpListings(t *testing.T) {
	const entries = 400
	for release, has := range map[string]string{
		"3.4.2": "chunks", "2.10.2": "chunks", "2.8.5": "attributes", "2.5.2": "attributes", "2.4.1": "status",
	} {
		t.Run(release, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "fileList.seq")
			folders := []string{release}
			if release != "3.4.2" {
				folders = append(folders, "old")
			}
			out, err := java(folders, "records.Listing", path, strconv.Itoa(entries), has).Output()
			must(t, err)
			listing, err := os.ReadFile(path)
			must(t, err)
			lines := strings.Split(strings.TrimSpace(string(out)), "\n")
			if len(lines) != entries {
				t.Fatalf("Java printed %d entries", len(lines))
			}
			for _, line := range lines {
				var r format.Range
				var want distcp.Copy
				_, err := fmt.Sscanf(line, "%d %d %q %q %t %d %d",
					&r.Start, &r.Length, &want.Source, &want.Target, &want.IsDir, &want.Start, &want.Length)
				must(t, err)
				got, err := distcp.Copies(bytes.NewReader(listing), int64(len(listing)), r)
				if len(got) == 1 && r.Start <= got[0].Offset && got[0].Offset < r.Start+r.Length {
					want.Offset = got[0].Offset // a header or a sync mark may come first in the range
				}
				if err != nil || len(got) != 1 || got[0] != want {
					t.Fatalf("range %d+%d: got %+v, %v; want %+v", r.Start, r.Length, got, err, want)
				}
			}
		})
	}
}
