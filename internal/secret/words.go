package secret

import (
	"slices"
	"strings"
)

// HideWords returns the words of a command with their secrets hidden. Quote them only afterwards.
func HideWords(words []string) []string {
	hidden := slices.Clone(words)
	for i, word := range words {
		if i > 0 && isSecretFlag(words[i-1]) && !strings.HasPrefix(word, "--") && !isHarmless(word) {
			hidden[i] = Mask
		} else {
			hidden[i] = hideWord(word)
		}
	}
	return hidden
}

// hideWord is Hide, except that the value of key=value runs to the end of the word, spaces and all.
func hideWord(word string) string {
	key, value, _ := strings.Cut(word, "=")
	if isName(key) && IsKey(key) && !isHarmless(value) {
		return key + "=" + Mask
	}
	return Hide(word)
}

// isSecretFlag reports whether the word after this one is a secret.
func isSecretFlag(word string) bool {
	return strings.HasPrefix(word, "-") && isName(word) && IsKey(word)
}

func isName(text string) bool { return keyBefore(text, len(text)) == text }
