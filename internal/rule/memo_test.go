package rule_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
)

// unevenFiles returns a few small files on five hosts in two racks. Some are empty, and some cannot be cut.
func unevenFiles(random *rand.Rand) (files []hadoop.FileStatus) {
	const blockSize = 8
	for i := range 12 {
		file := hadoop.FileStatus{Path: fmt.Sprint("hdfs://nn1/in/", i), Size: random.Int64N(30), BlockSize: blockSize}
		if i%5 == 0 {
			file.Path += ".gz"
		}
		for offset := int64(0); offset < file.Size; offset += blockSize {
			block := hadoop.Block{Offset: offset, Length: min(blockSize, file.Size-offset)}
			for _, host := range random.Perm(5)[:random.IntN(3)] {
				block.Hosts = append(block.Hosts, fmt.Sprint("host", host))
				block.Racks = append(block.Racks, fmt.Sprint("/rack", host%2))
			}
			file.Blocks = append(file.Blocks, block)
		}
		files = append(files, file)
	}
	return files
}

func TestRememberedCountsAreThoseOfTheSplits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{"text", "combine-text"} {
		for range 20 {
			files := slices.Values(unevenFiles(random))
			client := newClient(t, nil, format)
			remembering := client.Remembering()
			for range 200 {
				size := 1 + random.IntN(150)
				least := strconv.Itoa([]int{0, size, size / 2}[random.IntN(3)])
				set := map[string]string{conf.KeyMaxSize: strconv.Itoa(size), conf.KeyMinPerNode: least, conf.KeyMinPerRack: least}
				splits, err := client.With(set).Splits(files)
				must(t, err)
				count, err := remembering.With(set).Count(files)
				must(t, err)
				if count != int64(len(splits)) {
					t.Fatalf("%s with %v: counted %d, but there are %d splits", format, set, count, len(splits))
				}
			}
		}
	}
}
