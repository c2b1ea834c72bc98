package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	krb "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"splittool/internal/store/backend"
)

// withKerberos returns the identity of the ticket that kinit left.
func (as identity) withKerberos() (identity, error) {
	user, client, err := kerberosLogin()
	if err != nil {
		return as, as.withTokenNote(err)
	}
	return identity{user: user, kerberos: client}, nil
}

func kerberosLogin() (principal string, client *krb.Client, err error) {
	defer catchPanic(&err)
	settings, err := readProfile(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if err != nil {
		return "", nil, badKerberosConfig(err)
	}
	cache, err := loadTicketCache(ticketCacheName(settings))
	if err != nil {
		return "", nil, err
	}
	realm := cache.GetClientRealm()
	principal = cache.GetClientPrincipalName().PrincipalNameString() + "@" + realm
	ticket, ok := cache.GetEntry(types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+realm))
	if ok && time.Now().After(ticket.EndTime) {
		return "", nil, backend.Fail(backend.ErrUnavailable,
			fmt.Sprintf("the Kerberos ticket of %s expired at %s", principal, ticket.EndTime.Format(time.RFC3339)),
			"Run kinit.")
	}

	conf, err := kerberosConfig(settings)
	if err != nil {
		return "", nil, badKerberosConfig(err)
	}
	client, err = krb.NewFromCCache(cache, conf)
	if err != nil {
		return "", nil, kerberosFailure(backend.ErrUnavailable, err.Error())
	}
	return principal, client, nil
}

func badKerberosConfig(err error) error {
	return backend.Fail(backend.ErrUnavailable, "cannot use the Kerberos configuration: "+err.Error(),
		"Correct it, or set KRB5_CONFIG to the cluster's krb5.conf.")
}

// ticketCacheName takes krb5.conf's default only if that is a file which exists. Where the default
// is a keyring, Hadoop's users keep their ticket in the usual file, because Java looks there.
func ticketCacheName(settings *profile) string {
	if name := os.Getenv("KRB5CCNAME"); name != "" {
		return strings.TrimPrefix(name, "FILE:")
	}
	uid := strconv.Itoa(os.Getuid())
	name := strings.NewReplacer(
		"FILE:", "", "%{uid}", uid, "%{euid}", uid, "%{USERID}", uid, "%{username}", loginName(), "%{TEMP}", os.TempDir(),
	).Replace(settings.block("libdefaults").first("default_ccache_name"))
	if _, err := os.Stat(name); err == nil {
		return name
	}
	return "/tmp/krb5cc_" + uid
}

func loadTicketCache(name string) (cache *credentials.CCache, err error) {
	const useFile = "Run: export KRB5CCNAME=FILE:/tmp/krb5cc_$(id -u); kinit"
	if kind, _, ok := strings.Cut(name, ":"); ok && !filepath.IsAbs(name) {
		cause := "cannot read a Kerberos ticket cache of type " + kind + ", only a file"
		return nil, backend.Fail(backend.ErrUnavailable, cause, useFile)
	}
	defer func() {
		// The library indexes past the end of a cache that is cut short.
		if recover() != nil {
			err = backend.Fail(backend.ErrUnavailable, "the Kerberos ticket cache "+name+" is damaged", "Run kinit.")
		}
	}()
	cache, err = credentials.LoadCCache(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, backend.Fail(backend.ErrUnavailable, "the cluster uses Kerberos, and there is no ticket in "+name, useFile)
	} else if err != nil {
		return nil, backend.Fail(backend.ErrUnavailable, "cannot read the Kerberos ticket cache: "+err.Error(), useFile)
	}
	return cache, nil
}

// servicePrincipal puts a name node's host in place of _HOST. Like Hadoop, it uses lower case, and
// looks up the name of an IP address.
func servicePrincipal(pattern, address string) string {
	service, found := strings.CutSuffix(pattern, "/_HOST")
	if !found {
		return pattern
	}
	host, _, _ := net.SplitHostPort(address)
	if net.ParseIP(host) != nil {
		host = hostOf(host)
	}
	return service + "/" + strings.ToLower(host)
}

// hostOf returns a name of the IP address that leads back to it, or else the address.
func hostOf(ip string) string {
	names, _ := net.LookupAddr(ip)
	for _, name := range names {
		name = strings.TrimSuffix(name, ".")
		if ips, _ := net.LookupHost(name); slices.Contains(ips, ip) {
			return name
		}
	}
	return ip
}

// negotiate adds the Authorization header to a request, if one is called for.
func (as identity) negotiate(req *http.Request) error {
	if as.kerberos == nil || as.delegation != "" {
		return nil
	}
	if err := spnego.SetSPNEGOHeader(as.kerberos, req, "HTTP/"+strings.ToLower(req.URL.Hostname())); err != nil {
		return kerberosFailure(errNameNode, err.Error())
	}
	return nil
}

func kerberosFailure(kind error, cause string) error {
	return backend.Fail(kind, "Kerberos login failed: "+cause,
		"Run kinit, check the KDC in krb5.conf, and name the host as its principal does.")
}
