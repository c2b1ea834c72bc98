package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console( terminal)?\n(.*?)^```$")
	promptLine   = regexp.MustCompile(`(?m)^\$ ((?:.*[\\|]\n)*.*)\n`)
)

// TestDocs runs the console blocks of each page in order, in a folder that has only testdata. A
// line of three dots stands for any lines; a block marked "terminal" is laid out for 100 columns.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	testdata, _ := filepath.Abs("../../testdata")
	ran := 0
	for _, page := range append(pages, "../../README.md") {
		content, err := os.ReadFile(page)
		dir := t.TempDir()
		if err != nil || os.Symlink(testdata, filepath.Join(dir, "testdata")) != nil {
			t.Fatal("cannot set up", page, err)
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(string(content), -1) {
			outputs := promptLine.Split(block[2], -1)[1:]
			for i, prompt := range promptLine.FindAllStringSubmatch(block[2], -1) {
				command := strings.Replace(prompt[1], "go run . ", "splittool ", 1)
				if block[1] != "" {
					command += " --width 100"
				}
				shell := exec.Command("sh", "-c", command)
				shell.Dir = dir
				got, _ := shell.CombinedOutput() // a failure shows in what it prints
				want := strings.ReplaceAll("\n"+regexp.QuoteMeta(outputs[i]), "\n\\.\\.\\.\n", "\n(?:.*\n)*")
				if !regexp.MustCompile(`\A` + want + `\z`).Match(append([]byte("\n"), got...)) {
					t.Errorf("%s: $ %s\n%s\nbut the page has\n%s", page, prompt[1], got, outputs[i])
				}
				ran++
			}
		}
	}
	if ran < 20 {
		t.Errorf("only %d examples were found", ran)
	}
}

// Every code that check can give must be in the manual's table.
func TestEveryFindingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"../../format/errors.go", "../mapreduce/staging/check/check.go"} {
		source, _ := os.ReadFile(file)
		codes := regexp.MustCompile(`Code = "(.*)"`).FindAllSubmatch(source, -1)
		if codes == nil {
			t.Errorf("no codes in %s", file)
		}
		for _, code := range codes {
			if !strings.Contains(string(page), "| `"+string(code[1])+"` |") {
				t.Errorf("%s is not documented", code[1])
			}
		}
	}
}
