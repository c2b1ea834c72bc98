package secret

import (
	"regexp"
	"strings"

	"splittool/internal/textfile"
)

// A pattern finds, in its one group, a secret that has no name beside it.
type pattern struct {
	hint       string // a text without this cannot match
	needsSpace bool
	compile    func() *regexp.Regexp
}

func newPattern(hint, expr string) pattern {
	return pattern{hint, strings.Contains(hint, " "), textfile.Pattern(expr)}
}

const (
	shellWord   = `("[^"]*"|'[^']*'|[^\s-]\S*)`
	sameCommand = `[^\n;|]{0,500}?`
)

var patterns = []pattern{
	newPattern("jdbc:oracle:", `jdbc:oracle:\w+:[^\s/@:]+/("[^"]*"|\S+)@`),
	newPattern("sqlplus ", `sqlplus (?:-\w+ )*\w+/("[^"]*"|[^\s@]+)`),
	newPattern(" -p", `\bmysql\w*`+sameCommand+` -p`+shellWord),
	newPattern(" -p", `\b(?:beeline|sshpass)`+sameCommand+` -p *`+shellWord),
	newPattern("curl ", `curl`+sameCommand+` (?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)`),
	newPattern(" BY ", `IDENTIFIED BY `+shellWord),
	newPattern(" by ", `identified by ("[^"]*"|'[^']*')`),
	newPattern("earer ", `[Bb]earer ([\w.~+/=-]{20,})`),
	newPattern("ookie: ", `[Cc]ookie: ([\w.-]+=[^\r\n']*)`),
	newPattern(" Credential=", `AWS4-HMAC-SHA256 Credential=.*Signature=(\w+)`),
	newPattern("PRIVATE KEY-----", `BEGIN [A-Z ]*PRIVATE KEY-----\s*([^-]*[^-\s])`),
	// A JSON Web Token: Base64 of two JSON objects and a signature.
	newPattern(".eyJ", `(eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+)`),
	// Accumulo's PasswordToken: Base64 of a size and a gzip stream.
	newPattern("+LC", `(AAA[\w+/]{3}\+LC[\w+/=]*)`),
}

func (p pattern) appendMatches(spans []span, text string) []span {
	for _, m := range p.compile().FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{m[2], m[3]})
	}
	return spans
}
