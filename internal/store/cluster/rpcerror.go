package cluster

import (
	"errors"
	"strings"

	"github.com/colinmarc/hdfs/v2"

	"splittool/internal/store/backend"
)

// hdfsError is an exception from a name node.
type hdfsError interface {
	error
	hdfs.Error
}

// explain describes an error of the HDFS library.
func (n *rpcNode) explain(err error) error {
	if f, ok := errors.AsType[*backend.Failure](err); ok {
		return f
	}
	if remote, ok := errors.AsType[hdfsError](err); ok {
		return explainException(remote.Exception(), remote.Message(), n.as)
	}
	// The library keeps only the text of other errors.
	text := strings.TrimPrefix(err.Error(), "no available namenodes: ")
	has := func(s string) bool { return strings.Contains(text, s) }
	switch {
	case has("StandbyException"):
		return standby()
	case has("kerberos authentication not supported"):
		return backend.Fail(errNameNode, "does not use Kerberos, but core-site.xml says that it does",
			"To match it, "+setConfDir+".")
	case n.as.kerberos != nil && (has("Root cause:") || has("sasl call failed") || has("SASL state")):
		return kerberosFailure(errNameNode, text)
	}
	return n.dialer.explain(errors.New(text), "RPC port (usually 8020)")
}

// explainLogin is explain for a connection's first call. A name node that refuses a connection
// gives its reason outside any call, and the library says only "unexpected sequence number".
func (n *rpcNode) explainLogin(err error, heard *remoteException) error {
	class, message := heard.Exception, heard.Message
	switch {
	case strings.HasSuffix(class, ".AuthorizationException"), strings.HasSuffix(class, ".StandbyException"):
		return explainException(class, message, n.as)
	case class != "" && n.as.kerberos != nil:
		return kerberosFailure(errNameNode, message)
	case class != "":
		return n.as.withTokenNote(backend.Fail(errNameNode, "refused the login: "+message,
			"If the cluster uses Kerberos, run kinit and "+setConfDir+"."))
	case n.as.kerberos != nil && strings.Contains(err.Error(), "unexpected sequence number"):
		// With hadoop.rpc.protection, the reason is wrapped with a key that only the library has.
		return backend.Fail(errNameNode, "accepted the Kerberos ticket, and then refused the user "+n.as.user,
			"The name node's log has the reason, which is usually its access list. "+askForAccess)
	}
	return n.explain(err)
}
