package secret_test

import (
	"slices"
	"strings"
	"testing"

	"splittool/internal/secret"
)

func TestHideWords(t *testing.T) {
	for command, want := range map[string]string{
		"sqoop|--password|a b|--table|t":          "sqoop|--password|***|--table|t",
		"sqoop|-password|-a|--password|--table|t": "sqoop|-password|***|--password|--table|t",
		"-D|password=a b;c|-Ddb.pwd=a'b":          "-D|password=***|-Ddb.pwd=***",
		"cat|ftp://u:pw@h/a b|x":                  "cat|ftp://u:***@h/a b|x",
		"--password=a|b":                          "--password=***|b",
		"--password-file|/etc/pw|password|x|":     "--password-file|/etc/pw|password|x|",
		"--show-secrets|/t/token=a/b":             "--show-secrets|/t/token=a/b",
	} {
		words := strings.Split(command, "|")
		if got := secret.HideWords(words); !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("%q: got %q", words, got)
		}
		if strings.Join(words, "|") != command {
			t.Errorf("%q was changed to %q", command, words)
		}
	}
}
