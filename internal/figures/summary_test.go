package figures

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"splittool/format"
)

// The job is large enough for many batches, on several cores. Its files and hosts turn up again in later ones.
func TestSummaryAgreesWithPlainCounting(t *testing.T) {
	const splits, files, hosts = 6000, 700, 300
	random := rand.New(rand.NewPCG(3, 4))
	var splitFile, metaFile bytes.Buffer
	w := format.NewWriter(&splitFile, &metaFile, format.Header{Count: splits}, format.Options{})
	var written []*format.Split
	var sizes []int64
	bytesOn, splitsIn := map[string]int64{}, map[string]int{}
	for i := range splits {
		size, dir := random.Int64N(1<<30), fmt.Sprint("/in/", i%files%7)
		on := []string{fmt.Sprint("a", random.IntN(hosts)), fmt.Sprint("b", random.IntN(hosts))}[:i%3]
		written, sizes = append(written, format.NewFileSplit(fmt.Sprint(dir, "/", i%files), int64(i), size, on...)), append(sizes, size)
		if err := w.Write(written[i]); err != nil {
			t.Fatal(err)
		}
		splitsIn[dir]++
		for _, host := range on {
			bytesOn[host] += size
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	sum, err := Of(format.NewReader(&splitFile, &metaFile, format.Options{}), asItIs)
	if err != nil || !slices.Equal(sum.Lengths, sizes) {
		t.Fatalf("%d lengths, and %v", len(sum.Lengths), err)
	}

	slices.Sort(sizes)
	got := fmt.Sprint(*sum.Files, *sum.NoHost, len(sum.Hosts), sum.Sizes.Median, sum.Sizes.P95, sum.Largest[0].Size)
	if want := fmt.Sprint(files, splits/3, len(bytesOn), sizes[splits/2-1], sizes[splits*95/100-1], sizes[splits-1]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, host := range sum.Hosts {
		if host.Bytes != bytesOn[host.Name] {
			t.Errorf("%s has %d bytes, want %d", host.Name, host.Bytes, bytesOn[host.Name])
		}
	}
	for _, dir := range sum.Directories {
		if dir.Splits != splitsIn[dir.Name] {
			t.Errorf("%s has %d splits, want %d", dir.Name, dir.Splits, splitsIn[dir.Name])
		}
	}
	for _, span := range sum.Contents.Spans {
		want := written[span.Split]
		path, on := sum.Contents.Files.Path(span.File), sum.Contents.Hosts.Append(nil, int(span.Split))
		if path != want.Inputs[0].Path || !slices.Equal(on, want.Locations) {
			t.Fatalf("split %d reads %s on %v, want %v on %v", span.Split, path, on, want.Inputs, want.Locations)
		}
	}
}

// An edit with sed has made a path shorter than its size says, so the numbers after it are other bytes.
func TestAMisreadSplitHasNoSize(t *testing.T) {
	split, _ := os.ReadFile("../../testdata/traps/sed-shorter/" + format.SplitFile)
	meta, _ := os.ReadFile("../../testdata/traps/sed-shorter/" + format.MetaFile)
	sum, err := Of(format.NewReader(bytes.NewReader(split), bytes.NewReader(meta), format.Options{}), asItIs)
	if err == nil || sum.Splits != 1 || sum.InputBytes != nil {
		t.Errorf("%d splits of %+v, and %v", sum.Splits, sum.Sizes, err)
	}
}

func asItIs(s *format.Split) *format.Split { return s }
