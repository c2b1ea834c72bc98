package shell_test

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"splittool/internal/secret"
	"splittool/internal/shell"
)

var pieces = []string{
	"'", `"`, `\`, " ", "\n", "\r", "\t", "\x1b[2J", "\xe9", "\u202e", "é", "$(touch x)", "`id`", "$HOME", ";", "&", "|", "!",
	"*", "~", "#", "%s", "-", "=", "{a,b}", "hdfs://nn1:8020/a", "token=7", "password='x y'", "u:p@h", "--password", "x",
}

func TestShellReadsTheIntendedWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var script, want strings.Builder
	script.WriteString(`splittool() { printf '%s\0' "$@"; }` + "\n")
	for range 400 {
		words := make([]string, 1+random.IntN(4))
		for i := range words {
			for range random.IntN(5) {
				words[i] += pieces[random.IntN(len(pieces))]
			}
		}
		for _, meant := range [][]string{words, secret.HideWords(words)} {
			line := shell.Splittool(meant...).String()
			if strings.ContainsAny(line, "\x1b\r\t\u202e") {
				t.Errorf("a terminal would act on %q", line)
			}
			script.WriteString(line + "\n")
			want.WriteString(strings.Join(meant, "\x00") + "\x00")
		}
	}
	sh := exec.Command("sh")
	sh.Dir, sh.Stdin = t.TempDir(), strings.NewReader(script.String())
	out, err := sh.Output()
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(string(out), "\x00")
	for i, word := range strings.Split(want.String(), "\x00") {
		if i >= len(got) || got[i] != word {
			t.Fatalf("word %d: sh did not read %q from %s", i, word, shell.Quote(word))
		}
	}
}

func TestSpelling(t *testing.T) {
	got := shell.Splittool("dump", shell.Operand("-x"), "it's", "a\nb").String()
	if want := `splittool dump ./-x 'it'\''s' "$(printf 'a\012b')"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
