package distcp

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/records"
)

const listingFile = "runs/distcp/_distcp1161615277/fileList.seq"

func load(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func copiesOf(listing []byte, start, length int64) ([]Copy, error) {
	r := format.Range{Path: "fileList.seq", Start: start, Length: length}
	return Copies(bytes.NewReader(listing), int64(len(listing)), r)
}

// distcp.log has the lines that the maps of a real job logged.
func TestCopiesAreThoseThatEachMapLogged(t *testing.T) {
	listing := load(t, listingFile)
	maps := strings.Split(string(load(t, "records/distcp.log")), "Processing split: ")[1:]
	if len(maps) != 6 {
		t.Fatalf("the log has %d maps", len(maps))
	}
	for _, log := range maps {
		split, want, _ := strings.Cut(log, "\n")
		var start, length int64
		if _, err := fmt.Sscanf(split[strings.LastIndex(split, ":"):], ":%d+%d", &start, &length); err != nil {
			t.Fatal(err)
		}
		copies, err := copiesOf(listing, start, length)
		got := ""
		for _, c := range copies {
			got += fmt.Sprintf("Copying %s to hdfs://localhost:8020/backup%s\n", c.Source, c.Target)
		}
		if err != nil || got != want {
			t.Errorf("%s: %v\ngot\n%swant\n%s", split, err, got, want)
		}
	}
}

func TestLengthsAreThoseOfTheFiles(t *testing.T) {
	listing := load(t, listingFile)
	copies, err := copiesOf(listing, 0, int64(len(listing)))
	if err != nil || len(copies) != 12 {
		t.Fatalf("got %d copies, %v", len(copies), err)
	}
	for _, c := range copies {
		if c.IsDir != !strings.Contains(c.Target, ".csv") || c.IsDir != (c.Length == 0) || c.Start != 0 {
			t.Errorf("got %+v", c)
		}
		if strings.HasPrefix(c.Target, "/orders/") && c.Length != int64(len(load(t, "runs/input/data"+c.Target))) {
			t.Errorf("%+v has the wrong length", c)
		}
	}
}

func TestDamagedListingGivesTheCopiesBeforeTheDamage(t *testing.T) {
	listing := load(t, listingFile)
	all, _ := copiesOf(listing, 0, int64(len(listing)))
	changed := slices.Clone(listing)
	changed[bytes.LastIndex(changed, []byte("hdfs://"))-1]++ // the length of the last source
	for _, damaged := range [][]byte{listing[:len(listing)-30], changed} {
		got, err := copiesOf(damaged, 0, int64(len(listing)))
		if _, ok := errors.AsType[*records.Error](err); !ok || !slices.Equal(got, all[:len(all)-1]) {
			t.Errorf("got %d copies, %v", len(got), err)
		}
	}
}

func TestOtherSequenceFileIsNoListing(t *testing.T) {
	_, err := copiesOf(load(t, "records/long-text-none-default.seq"), 0, 100)
	if _, ok := errors.AsType[*records.UnsupportedError](err); !ok {
		t.Errorf("got %v", err)
	}
}
