package secret

import (
	"slices"
	"strings"
)

// A key names a secret if it ends in one of these, whatever its letter case and punctuation.
// Only the end counts: "password.file" and "credential.provider.path" hold no secret.
var endings = []string{
	"password", "passwd", "passphrase", "secret", "credential", "credentials",
	"secretkey", "accesskey", "apikey", "privatekey", "encryptionkey", "accountkey", "sharedkey", "sessionkey",
	"amzsignature", "googsignature", "authorization", "sharedaccesssignature",
	"storepass", "keypass", "authuserinfo",
}

// These name a secret only as a whole last word: "auth.pass" does, and "bypass" does not.
var lastWords = []string{"pass", "pwd", "token"}

// A token after one of these words is a position, as in Cassandra's ring.
var positions = []string{"start", "end", "first", "last", "min", "max", "next", "page", "continuation", "initial"}

// Azure puts the account's name after these.
var beginnings = []string{"fs.azure.account.key.", "fs.azure.sas.", "fs.azure.account.oauth2.client.secret."}

// IsKey reports whether a property, parameter or field of this name holds a secret.
func IsKey(property string) bool {
	if strings.Contains(property, "azure.") && !strings.Contains(property, ".provider") &&
		slices.ContainsFunc(beginnings, func(b string) bool { return strings.Contains(property, b) }) {
		return true
	}
	name := strings.TrimRight(property, "._-")
	if name == "" || !isLetter(name[len(name)-1]) {
		return false
	}
	if endsInAny(name, endings) {
		return true
	}
	if !endsInAny(name, lastWords) {
		return false
	}
	before, last := cutLastWord(name)
	_, previous := cutLastWord(before)
	return slices.Contains(lastWords, last) && !slices.Contains(positions, previous)
}

func endsInAny(name string, endings []string) bool {
	last := name[len(name)-1] | 0x20
	for _, ending := range endings {
		if ending[len(ending)-1] == last && hasEnding(name, ending) {
			return true
		}
	}
	return false
}

// hasEnding reports whether a name ends in some small letters, whatever its own case and punctuation.
func hasEnding(name, ending string) bool {
	left := len(ending)
	for i := len(name) - 1; i >= 0 && left > 0; i-- {
		switch c := name[i]; {
		case isLetter(c) && c|0x20 == ending[left-1]:
			left--
		case c != '.' && c != '_' && c != '-':
			return false
		}
	}
	return left == 0
}

// isCommonWord reports whether a key is also at home in a sentence, such as "Unexpected token: }".
func isCommonWord(key string) bool {
	return slices.Contains([]string{"token", "pass", "credential", "credentials", "authorization"}, strings.ToLower(key))
}

// isClass reports whether a name is like that of a Java class.
func isClass(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return strings.Count(name, ".") > 1 && dot+1 < len(name) && isUpper(name[dot+1]) && !hasEnding(name, "password")
}

// cutLastWord splits "session.token" or "sessionToken". The word is returned in lower case.
func cutLastWord(name string) (before, word string) {
	name = strings.TrimRight(name, "._-")
	start := strings.LastIndexAny(name, "._-") + 1
	for i := len(name) - 1; i > start; i-- {
		if isUpper(name[i]) && !isUpper(name[i-1]) {
			start = i
		}
	}
	return name[:start], strings.ToLower(name[start:])
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isKeyByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '.' || c == '_' || c == '-'
}

// keyBefore returns the name that ends at text[end].
func keyBefore(text string, end int) string {
	const longest = 256
	start := end
	for start > 0 && end-start < longest && isKeyByte(text[start-1]) {
		start--
	}
	return text[start:end]
}
