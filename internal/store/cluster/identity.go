package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strings"

	krb "github.com/jcmturner/gokrb5/v8/client"

	"splittool/internal/store/backend"
)

// An identity is who the cluster is told is asking. A token goes before Kerberos, and Kerberos
// before a plain name.
type identity struct {
	user       string
	delegation string // a token, encoded for a URL
	kerberos   *krb.Client
	tokenNote  string // why HADOOP_TOKEN_FILE_LOCATION gave no token
}

// identify takes the name and token from the URL, or else from where Hadoop's client does.
// address is that of the URL's first name node.
func identify(u URL, site Site, address string) (identity, error) {
	as := identity{user: cmp.Or(u.user, UserName())}
	if u.token != "" && u.Scheme == schemeRPC {
		return identity{}, &backend.Failure{Cause: "an hdfs:// URL cannot carry a token",
			Remedy: "Use webhdfs://, or leave it out and run kinit."}
	}
	if u.token != "" {
		as.delegation = u.token
		return as, nil
	}
	service := address
	if name := site.nameService(u.Authority); name != "" {
		service = "ha-" + u.Scheme + ":" + name
	}
	var err error
	as.delegation, as.tokenNote, err = findToken(u, service)
	return as, err
}

// withTokenNote adds to a failed login why no token was used.
func (as identity) withTokenNote(err error) error {
	if f, ok := errors.AsType[*backend.Failure](err); ok && as.tokenNote != "" {
		return backend.Fail(f.Kind, f.Cause, as.tokenNote+" "+f.Remedy)
	}
	return err
}

// UserName returns who Hadoop's client says that it is, without Kerberos.
func UserName() string { return cmp.Or(os.Getenv("HADOOP_USER_NAME"), loginName()) }

// loginName falls back on the environment, because a static binary cannot look up an LDAP user.
func loginName() string {
	if u, err := user.Current(); err == nil {
		return u.Username[strings.LastIndex(u.Username, `\`)+1:] // Windows puts the domain first
	}
	return cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"))
}

// denied explains that a file's permissions shut this identity out. message is the name node's.
func (as identity) denied(message string) error {
	who, how := as.user, "set HADOOP_USER_NAME"
	switch {
	case as.kerberos != nil:
		how = "run kinit as that user"
	case as.delegation != "":
		who, how = "the token's owner", "use a token of that user"
	}
	return backend.Fail(fs.ErrPermission, fmt.Sprintf("permission denied to %s (%s)", who, message),
		"Act as the owner or the HDFS superuser: "+how+".")
}

// refused explains that a web server did not accept this identity at all.
func (as identity) refused(answer string) error {
	switch {
	case as.delegation != "":
		return badToken()
	case as.kerberos != nil:
		return kerberosFailure(errNameNode, "the server answered "+answer)
	}
	return as.withTokenNote(backend.Fail(errNameNode, "refused the login with "+answer,
		"It wants something other than a user name, Kerberos or a token. Try an hdfs:// URL."))
}

func badToken() error {
	return backend.Fail(backend.ErrUnavailable, "the delegation token has expired, was cancelled, or is not this cluster's",
		"Get a new one with hdfs fetchdt --webservice URL FILE, or leave it out and run kinit.")
}
