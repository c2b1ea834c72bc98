package rule

import (
	"slices"
	"testing"

	"splittool/format"
	"splittool/internal/hadoop"
)

// conformance/cluster confirms these rules on a real HDFS.
func TestHostsOfARange(t *testing.T) {
	file := hadoop.FileStatus{Blocks: []hadoop.Block{
		{Offset: 0, Length: 100, Hosts: []string{"dn1"}, Addresses: []string{"10.0.0.1"}, Racks: []string{"/a"}},
		{Offset: 100, Length: 100, Hosts: []string{"dn2"}, Addresses: []string{"10.0.0.2"}, Racks: []string{"/b"}},
	}}
	for _, test := range []struct {
		name          string
		oldAPI        bool
		start, length int64
		want          string
	}{
		{"new API: the first block", false, 90, 50, "dn1"},
		{"old API: the name, in one block", true, 100, 100, "dn2"},
		{"old API: the address with the most bytes, in several blocks", true, 90, 50, "10.0.0.2"},
	} {
		client := Client{Format: Format{OldAPI: test.oldAPI}}
		got := client.hostsOf(file, format.Range{Start: test.start, Length: test.length})
		if !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
