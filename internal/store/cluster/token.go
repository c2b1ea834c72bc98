package cluster

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2"

	"splittool/format"
	"splittool/internal/store/backend"
)

const tokenVariable = "HADOOP_TOKEN_FILE_LOCATION"

// findToken returns the token that was issued for this very service. If there is none, the note
// says what the token files had instead.
func findToken(u URL, service string) (token, note string, err error) {
	names := strings.Split(os.Getenv(tokenVariable), ",")
	if u.Scheme == schemeRPC {
		// The HDFS library cannot log in to Hadoop 3.4's RPC with a token.
		if names[0] != "" {
			note = tokenVariable + " is set, but splittool uses tokens only over webhdfs:// and swebhdfs://. " +
				`Get one with "hdfs fetchdt --webservice http://HOST:9870 FILE".`
		}
		return "", note, nil
	}

	kind := strings.ToUpper(u.Scheme) + " delegation"
	var notes, others []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() { // Hadoop too goes on without it
			notes = append(notes, fmt.Sprintf("%s names %s, but there is no such file.", tokenVariable, name))
			continue
		}
		credentials, err := loadTokens(name)
		if err != nil {
			return "", "", &backend.Failure{
				Cause:  fmt.Sprintf("%s names %s, which is not a readable token file", tokenVariable, name),
				Remedy: fmt.Sprintf("Unset the variable, or write the file with %q.", fetchCommand(u)),
			}
		}
		for _, alias := range slices.Sorted(maps.Keys(credentials.Tokens)) {
			found := credentials.Tokens[alias]
			if found.Kind == kind && sameService(found.Service, service) {
				return encodeToken(found), "", nil
			}
			others = append(others, fmt.Sprintf("a token of kind %q for %q", found.Kind, found.Service))
		}
	}
	if others != nil {
		notes = append(notes, fmt.Sprintf("%s has %s, but this URL needs kind %q for %q. Get one with %q.",
			tokenVariable, strings.Join(others, " and "), kind, service, fetchCommand(u)))
	}
	return "", strings.Join(notes, " "), nil
}

func loadTokens(name string) (credentials *hdfs.Credentials, err error) {
	defer catchPanic(&err)
	return hdfs.LoadCredentialsFile(name)
}

// fetchCommand returns the command that writes a token for u. Without --webservice, it writes one
// that is good only for hdfs://.
func fetchCommand(u URL) string {
	return "hdfs fetchdt --webservice " + protocols[u.Scheme].web + "://" + u.Authority + " FILE"
}

// sameService allows for Hadoop's habit of recording a host by its IP address.
func sameService(issued, wanted string) bool {
	if issued == wanted {
		return true
	}
	ip, issuedPort, _ := net.SplitHostPort(issued)
	host, wantedPort, _ := net.SplitHostPort(wanted)
	if net.ParseIP(ip) == nil || issuedPort != wantedPort {
		return false
	}
	ips, _ := net.LookupHost(host)
	return slices.Contains(ips, ip)
}

// encodeToken does what Hadoop's Token.encodeToUrlString does.
func encodeToken(t *hdfs.Token) string {
	var b []byte
	for _, field := range []string{string(t.Identifier), string(t.Password), t.Kind, t.Service} {
		b = format.AppendText(b, field)
	}
	return base64.RawURLEncoding.EncodeToString(b)
}
