// Package shell spells the commands that splittool suggests.
//
// A command stays a list of words until it is printed. Passwords are hidden within each word, and
// quoting comes last, so nothing can break a quote.
package shell

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Command is the words of a command line. It is nil if there is none.
type Command []string

// Splittool returns a command line of splittool.
func Splittool(words ...string) Command { return append(Command{"splittool"}, words...) }

// With returns the command with more words. No command stays none.
func (c Command) With(words ...string) Command {
	if c == nil {
		return nil
	}
	return slices.Concat(c, words)
}

// String spells the command so that a POSIX shell reads the same words, and a terminal acts on none of them.
func (c Command) String() string {
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

// MarshalText makes a command one string in JSON.
func (c Command) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Operand keeps a file's name from being taken for an option.
func Operand(name string) string {
	if strings.HasPrefix(name, "-") && name != "-" {
		return "./" + name
	}
	return name
}

// InSentence returns a word for a message, or standIn if the word needs quotes.
// A message is hidden and wrapped as a whole, which could break them.
func InSentence(word, standIn string) string {
	if isPlain(word) {
		return word
	}
	return standIn
}

func isPlain(word string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"
	return word != "" && word[0] != '=' && strings.Trim(word, plain) == "" // zsh expands =name
}

// Quote spells one word.
func Quote(word string) string {
	switch {
	case isPlain(word):
		return word
	case !strings.ContainsFunc(word, isInvisible):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// sh has no escapes of its own, so printf makes the bytes. The shell would drop newlines at their end.
	body := strings.TrimRight(word, "\n")
	quoted := `"$(printf '` + octal(body) + `')"`
	if newlines := word[len(body):]; newlines != "" {
		quoted += "'" + newlines + "'"
	}
	return quoted
}

func isInvisible(r rune) bool { return r == utf8.RuneError || !unicode.IsGraphic(r) }

// octal escapes, for printf, every byte that is not plain.
func octal(text string) string {
	var b strings.Builder
	for i := range len(text) {
		if c := text[i : i+1]; isPlain(c) && c != "%" && (i > 0 || c != "-") {
			b.WriteString(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, text[i])
		}
	}
	return b.String()
}
