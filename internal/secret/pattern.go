package secret

import (
	"regexp"

	"splittool/internal/textfile"
)

// A pattern finds, in its one group, a secret that has no name beside it.
type pattern struct {
	hint    string // a text without this cannot match
	compile func() *regexp.Regexp
}

const (
	shellWord   = `("[^"]*"|'[^']*'|[^\s-]\S*)`
	sameCommand = `[^\n;|]{0,500}?`
)

var patterns = []pattern{
	{"jdbc:oracle:", textfile.Pattern(`jdbc:oracle:\w+:[^\s/@:]+/("[^"]*"|\S+)@`)},
	{"sqlplus ", textfile.Pattern(`sqlplus (?:-\w+ )*\w+/("[^"]*"|[^\s@]+)`)},
	{" -p", textfile.Pattern(`\bmysql\w*` + sameCommand + ` -p` + shellWord)},
	{" -p", textfile.Pattern(`\b(?:beeline|sshpass)` + sameCommand + ` -p *` + shellWord)},
	{"curl ", textfile.Pattern(`curl` + sameCommand + ` (?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)`)},
	{" BY ", textfile.Pattern(`IDENTIFIED BY ` + shellWord)},
	{" by ", textfile.Pattern(`identified by ("[^"]*"|'[^']*')`)},
	{"earer ", textfile.Pattern(`[Bb]earer ([\w.~+/=-]{20,})`)},
	{"ookie: ", textfile.Pattern(`[Cc]ookie: ([\w.-]+=[^\r\n']*)`)},
	{" Credential=", textfile.Pattern(`AWS4-HMAC-SHA256 Credential=.*Signature=(\w+)`)},
	{"PRIVATE KEY-----", textfile.Pattern(`BEGIN [A-Z ]*PRIVATE KEY-----\s*([^-]*[^-\s])`)},
	// A JSON Web Token: Base64 of two JSON objects and a signature.
	{".eyJ", textfile.Pattern(`(eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+)`)},
	// Accumulo's PasswordToken: Base64 of a size and a gzip stream.
	{"+LC", textfile.Pattern(`(AAA[\w+/]{3}\+LC[\w+/=]*)`)},
}
