//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

// TestOddLocalFiles compares split with Hadoop's client on odd block sizes, and on names that are not UTF-8.
func TestOddLocalFiles(t *testing.T) {
	java := startJVM(t, hadoop3)
	files := inputtest.Tree{"a": {Size: 300}}
	root := saveTree(t, files)
	dir := strings.TrimPrefix(root, "file:")
	must(t, os.WriteFile(filepath.Join(dir, "caf\xe9"), []byte("x\n"), 0o644))
	must(t, os.Mkdir(filepath.Join(dir, "d\xe9"), 0o755))
	for _, a := range []api{oldAPI, newAPI} {
		for _, format := range []string{"Text", "SequenceFile", "CombineText"} {
			for size, input := range map[string]string{"0": "", "-5": "/*", "0x40": "", "128m": "", "100": "/c*"} {
				t.Run(string(a)+"/"+format+"/"+size, func(t *testing.T) {
					settings := append(a.using(a.formatClass(format)), "fs.local.block.size="+size)
					c := &inputtest.Case{Files: files, Input: inputtest.Root + input, Settings: settings}
					theirs := answer(t, java, c, root)
					if ours := judgeSplit(t, c, root); c.Failure == "" {
						sameFiles(t, theirs, ours)
					}
				})
			}
		}
	}
}
