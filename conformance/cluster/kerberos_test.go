//go:build conformance

package cluster

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A securedJob is a job on a cluster that demands Kerberos, with a local copy of it.
type securedJob struct {
	*cluster
	job, local, localRoot string
	rpc, web              string // the roots of its URLs
	owner                 client // has the ticket of the job's owner
}

// TestKerberos runs on a cluster that encrypts its RPC and serves only HTTPS.
func TestKerberos(t *testing.T) {
	c := startCluster(t, "kerberos")
	c.prepare(t)
	s := securedJob{cluster: c, job: c.submit(t, "etl"), localRoot: c.get(t, stagingRoot)}
	s.local = s.localRoot + strings.TrimPrefix(s.job, stagingRoot)
	rpc, web := c.addresses(t, "0")
	s.rpc, s.web = "hdfs://"+rpc, "swebhdfs://"+web
	s.owner = s.kinit(t, "etl", "3600")

	t.Run("Tickets", s.tickets)
	t.Run("Tokens", s.tokens)
	t.Run("WrongToken", s.wrongToken)
	t.Run("MissingTokenFile", s.missingTokenFile)
	t.Run("Krb5Conf", s.krb5Conf)
	t.Run("HostInUpperCase", s.hostInUpperCase)
	t.Run("DataProtection", s.dataProtection)
	t.Run("AccessList", s.accessList)
	t.Run("EncryptionZone", s.encryptionZone)
	t.Run("OpenFiles", func(t *testing.T) { c.wantOpenFilesRead(t, s.owner, "/open", s.rpc, s.web) })
	t.Run("Blocks", func(t *testing.T) { c.wantBlocks(t, s.owner, s.rpc+"/data") })
}

func (s securedJob) withCache(name string) client {
	return s.client("KRB5_CONFIG="+s.dir+"/krb5.conf", "SSL_CERT_FILE="+s.dir+"/ca.pem", "KRB5CCNAME=FILE:"+s.dir+"/"+name)
}

func (s securedJob) kinit(t *testing.T, user, seconds string) client {
	t.Helper()
	s.do(t, "kinit", user, seconds, s.dir+"/"+user+seconds)
	return s.withCache(user + seconds)
}

// wantReadable checks that env can read the job over both protocols.
func (s securedJob) wantReadable(t *testing.T, env client) {
	t.Helper()
	for _, root := range []string{s.rpc, s.web} {
		env.wantAsLocal(t, root+s.job, s.local, 0, "dump")
	}
}

func (s securedJob) tickets(t *testing.T) {
	stranger, expired, nobody := s.kinit(t, "reports", "3600"), s.kinit(t, "etl", "2"), s.withCache("none")
	time.Sleep(3 * time.Second)
	for _, root := range []string{s.rpc, s.web} {
		s.owner.wantAsLocal(t, root+s.job, s.local, 0, "dump", "--format", "hex")
		s.owner.wantAsLocal(t, root+s.job, s.local, 0, "check", "--json")
		s.owner.wantListAsLocal(t, root+stagingRoot, s.localRoot)
		stranger.run(t, "dump", root+s.job).wantFailure(t, "permission denied to reports@EXAMPLE.COM", "kinit")
		expired.run(t, "dump", root+s.job).wantFailure(t, "ticket of etl@EXAMPLE.COM expired", "kinit")
		nobody.run(t, "dump", root+s.job).wantFailure(t, "no ticket", "kinit")
	}
	client{"HADOOP_CONF_DIR=" + t.TempDir()}.run(t, "dump", s.rpc+s.job).wantFailure(t, "refused the login", "Kerberos")
}

func (s securedJob) tokens(t *testing.T) {
	nobody, file := s.withCache("none"), t.TempDir()+"/token"
	token := s.do(t, "fetchdt", "etl", "--webservice", strings.Replace(s.web, "swebhdfs", "https", 1), file)
	nobody.with("HADOOP_TOKEN_FILE_LOCATION="+file).wantAsLocal(t, s.web+s.job, s.local, 0, "check", "--json")
	nobody.wantAsLocal(t, s.web+s.job+"?delegation="+token, s.local, 0, "check", "--json")

	wrong := token[:40] + "AAAAAAAA" + token[48:] // within its password
	refused := nobody.run(t, "check", s.web+s.job+"?delegation="+wrong)
	refused.wantFailure(t, "delegation token", "hdfs fetchdt --webservice")
	if strings.Contains(refused.Stderr, wrong) {
		t.Errorf("the token is shown: %s", refused.Stderr)
	}
}

// wrongToken starts with the token of a plain "hdfs fetchdt", and follows the advice that it gets.
func (s securedJob) wrongToken(t *testing.T) {
	file := t.TempDir() + "/token"
	env := s.withCache("none").with("HADOOP_TOKEN_FILE_LOCATION=" + file)
	s.do(t, "fetchdt", "etl", file)
	env.run(t, "dump", s.rpc+s.job).wantFailure(t, "tokens only over webhdfs://")
	refused := env.run(t, "dump", s.web+s.job)
	refused.wantFailure(t, `a token of kind "HDFS_DELEGATION_TOKEN"`)
	advice := regexp.MustCompile(`hdfs fetchdt (--webservice) (\S+) FILE`).FindStringSubmatch(refused.Stderr)
	if advice == nil {
		t.Fatalf("no command in: %s", refused.Stderr)
	}
	s.do(t, "fetchdt", "etl", advice[1], advice[2], file)
	env.wantAsLocal(t, s.web+s.job, s.local, 0, "dump")
}

func (s securedJob) missingTokenFile(t *testing.T) {
	s.wantReadable(t, s.owner.with("HADOOP_TOKEN_FILE_LOCATION="+t.TempDir()+"/absent"))
}

// krb5Conf logs in with each form of krb5.conf, after putting this cluster's realm and KDC into it.
func (s securedJob) krb5Conf(t *testing.T) {
	own, err := os.ReadFile(s.dir + "/krb5.conf")
	must(t, err)
	adapt := strings.NewReplacer(
		"EXAMPLE.NET", "EXAMPLE.COM",
		"kdc1.example.net", string(regexp.MustCompile(`kdc = (\S+)`).FindSubmatch(own)[1]),
		"[libdefaults]", "[libdefaults]\n  udp_preference_limit = 1", // the KDC has no UDP port
		"/etc/krb5.conf.d", t.TempDir(),
	)
	const forms = "../../internal/store/cluster/testdata/krb5/"
	for _, pattern := range []string{"auth-*", "block-*", "*-commas.conf", "*-families.conf", "include-*", "on-*", "list/*"} {
		t.Run(pattern, func(t *testing.T) {
			names, _ := filepath.Glob(forms + pattern)
			if names == nil {
				t.Fatal("no such file")
			}
			for i, name := range names {
				text, err := os.ReadFile(name)
				must(t, err)
				names[i] = filepath.Join(t.TempDir(), "krb5.conf")
				must(t, os.WriteFile(names[i], []byte(adapt.Replace(string(text))), 0o600))
			}
			s.wantReadable(t, s.owner.with("KRB5_CONFIG="+strings.Join(names, string(os.PathListSeparator))))
		})
	}
}

func (s securedJob) hostInUpperCase(t *testing.T) {
	env := s.withSite(t, s.owner, map[string]string{"dfs.namenode.kerberos.principal": "hdfs/_HOST@EXAMPLE.COM"})
	for _, root := range []string{s.rpc, s.web} {
		env.wantAsLocal(t, strings.Replace(root, "localhost", "LocalHost", 1)+s.job, s.local, 0, "dump")
	}
}

// dataProtection reads from a data node that offers "authentication,privacy".
func (s securedJob) dataProtection(t *testing.T) {
	for _, levels := range []string{"authentication,privacy", "privacy,authentication", "privacy", "authentication"} {
		env := s.withSite(t, s.owner, map[string]string{"dfs.data.transfer.protection": levels})
		env.wantAsLocal(t, s.rpc+s.job, s.local, 0, "check", "--json")
	}
}

func (s securedJob) accessList(t *testing.T) {
	s.wantThrown(t, "is not authorized for protocol", "status", "banned", s.rpc+s.job)
	s.kinit(t, "banned", "3600").run(t, "dump", s.rpc+s.job).
		wantFailure(t, "refused the user banned@EXAMPLE.COM", "security.client.protocol.acl")
}

func (s securedJob) encryptionZone(t *testing.T) {
	s.owner.wantAsLocal(t, s.rpc+s.encryptedCopy(t, s.job, "256"), s.local, 0, "dump", "--format", "hex")
}
