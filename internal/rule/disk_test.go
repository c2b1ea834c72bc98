package rule_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

// The counts are those of Hadoop 3.4.2, as conformance's TestOddLocalFiles asks for them.
func TestLocalBlockSize(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a"), make([]byte, 300), 0o644))
	for size, want := range map[string]int{"0": 300, "-5": 300, "0x40": 5, "128m": 0} {
		c := inputtest.Case{Input: inputtest.Root, Settings: []string{"fs.local.block.size=" + size}}
		splits, err := stage(t, c, "file:"+dir)
		refused := err != nil && strings.Contains(err.Error(), "NumberFormatException")
		if len(splits) != want || refused != (want == 0) {
			t.Errorf("%s: got %d splits and %v, want %d", size, len(splits), err, want)
		}
	}
}

func TestNameThatIsNotUTF8(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "caf\xe9"), []byte("a\n"), 0o644); err != nil {
		t.Skip("this disk takes only UTF-8:", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, "z"), []byte("b\n"), 0o644))
	for _, input := range []string{"", "/*"} {
		splits, err := stage(t, inputtest.Case{Input: inputtest.Root + input}, "file:"+dir)
		if err != nil || len(splits) != 1 || splits[0].Inputs[0].Path != inputtest.Root+"/z" {
			t.Errorf("%q: got %v and %v", input, splits, err)
		}
	}
	for _, input := range []string{"/c*", "/caf\xe9", "/caf\xe9*"} {
		_, err := stage(t, inputtest.Case{Input: inputtest.Root + input}, "file:"+dir)
		if err == nil || !strings.Contains(err.Error(), `caf\xe9`) || !strings.Contains(err.Error(), "not UTF-8") {
			t.Errorf("%q: got %v", input, err)
		}
	}
}
