package secret

import (
	"slices"
	"strings"
)

// appendURLPasswords finds the password in each scheme://user:password@host.
func appendURLPasswords(spans []span, text string) []span {
	const longest = 2048 // of a user and password; it keeps the search linear
	at := 0
	for {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return spans
		}
		scheme := keyBefore(text, at+i)
		at += i + len("://")
		url := upTo(text[at:min(at+longest, len(text))], wordEnds)
		url, _, _ = strings.Cut(url, "://")
		if password, ok := urlPassword(scheme, url); ok {
			spans = append(spans, span{at + password.start, at + password.end})
		}
	}
}

// urlPassword finds the password in what follows "://".
func urlPassword(scheme, url string) (password span, ok bool) {
	user, rest, _ := strings.Cut(url, ":")
	if strings.ContainsAny(user, "/[;?") {
		return span{}, false
	}
	afterDigits := strings.TrimLeft(rest, "0123456789")
	isPort := afterDigits == "" || strings.ContainsRune("/,;?", rune(afterDigits[0])) && afterDigits != rest
	firstAt := strings.IndexByte(rest, '@')
	if firstAt > 0 && slices.Contains(databases, scheme) && !strings.Contains(rest[:firstAt], "=") {
		isPort = false
	}
	if isPort || firstAt <= 0 || rest[0] == '/' && len(user) < len("AKIA0123456789AB") {
		return span{}, false // an @ further on belongs to the path
	}
	// People leave both / and @ unescaped in a password, and S3's keys are full of /.
	size := firstAt + strings.LastIndexByte(upTo(rest[firstAt:], "/?"), '@')
	return span{len(user) + 1, len(user) + 1 + size}, true
}

// The path of such a URL has no @, so user:123/abc@host cannot be a host, a port and a path.
var databases = []string{"postgres", "postgresql", "mysql", "mariadb", "sqlserver", "mongodb", "srv", "redis", "amqp"}

// isQueryKey reports whether a name holds a secret in a URL's query, though not elsewhere.
func isQueryKey(name string) bool {
	return name == "sig" || strings.EqualFold(name, "signature") || strings.EqualFold(name, "delegation")
}
