package advice

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The conformance tests check in turn that the test of this name was given that entry's words.
func TestEveryEntryHasAConformanceTest(t *testing.T) {
	var source strings.Builder
	for _, file := range []string{"advice_test.go", "fixes_test.go", "master_test.go", "spark/advice_test.go"} {
		text, err := os.ReadFile(filepath.Join("../../conformance", file))
		if err != nil {
			t.Fatal(err)
		}
		source.Write(text)
	}
	for name := range table {
		test := "TestAdvice"
		for word := range strings.SplitSeq(string(name), "-") {
			test += strings.ToUpper(word[:1]) + word[1:]
		}
		if !strings.Contains(source.String(), "\nfunc "+test+"(t *testing.T)") {
			t.Errorf("%s offers settings, but no %s passes its words to the real system", name, test)
		}
	}
}

func TestSpelling(t *testing.T) {
	for want, offer := range map[string]Offer{
		"-D " + maxSize + "=9 -D " + minSize + "=1": SplitSize.Offer(map[string]string{minSize: "1", maxSize: "9"}),
		"-D " + maxSize + "=9 -inputformat a.B":     CombineStreaming.Offer(map[string]string{oldFormat: "a.B", maxSize: "9"}),
		"--conf " + minPartitions + "=1":            SparkOpenCost.Offer(map[string]string{minPartitions: "1"}),
	} {
		if got := strings.Join(offer.Words(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	for want, offer := range map[string]Offer{
		`{}`: {},
		`{"advice":"plain-number","set":{"a":"1"},"words":["-D","a=1"]}`: PlainNumber.Offer(map[string]string{"a": "1"}),
	} {
		if got, err := json.Marshal(offer); err != nil || string(got) != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

func TestAnEntrySetsOnlyItsOwnKeys(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a key of another entry was offered")
		}
	}()
	SplitSize.Offer(map[string]string{newFormat: "a.B"})
}
