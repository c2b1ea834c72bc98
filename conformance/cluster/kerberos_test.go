//go:build conformance

package cluster

import (
	"strings"
	"testing"
	"time"
)

// TestKerberos runs on a cluster that encrypts its RPC and its data transfers, and serves only HTTPS.
func TestKerberos(t *testing.T) {
	c := startCluster(t, "kerberos")
	c.prepare(t)
	job := c.submit(t, "etl")
	localRoot := c.get(t, stagingRoot)
	local := localRoot + strings.TrimPrefix(job, stagingRoot)
	rpc, web := c.addresses(t, "0")
	roots := []string{"hdfs://" + rpc, "swebhdfs://" + web}

	withCache := func(name string) client {
		return c.client("KRB5_CONFIG="+c.dir+"/krb5.conf", "SSL_CERT_FILE="+c.dir+"/ca.pem", "KRB5CCNAME=FILE:"+c.dir+"/"+name)
	}
	kinit := func(user, seconds string) client {
		c.do(t, "kinit", user, seconds, c.dir+"/"+user+seconds)
		return withCache(user + seconds)
	}
	owner, stranger, expired, nobody := kinit("etl", "3600"), kinit("reports", "3600"), kinit("etl", "2"), withCache("none")
	time.Sleep(3 * time.Second)

	for _, root := range roots {
		owner.wantAsLocal(t, root+job, local, 0, "dump", "--format", "hex")
		owner.wantAsLocal(t, root+job, local, 0, "check", "--json")
		owner.wantListAsLocal(t, root+stagingRoot, localRoot)
		stranger.run(t, "dump", root+job).wantFailure(t, "permission denied to reports@EXAMPLE.COM", "kinit")
		expired.run(t, "dump", root+job).wantFailure(t, "ticket of etl@EXAMPLE.COM expired", "kinit")
		nobody.run(t, "dump", root+job).wantFailure(t, "no ticket", "kinit")
	}
	client{"HADOOP_CONF_DIR=" + t.TempDir()}.run(t, "dump", roots[0]+job).wantFailure(t, "refused the login", "Kerberos")

	token := c.do(t, "fetchdt", "etl", roots[1]+"/", c.dir+"/web.token")
	withToken := append(withCache("none"), "HADOOP_TOKEN_FILE_LOCATION="+c.dir+"/web.token")
	withToken.wantAsLocal(t, roots[1]+job, local, 0, "check", "--json")
	nobody.wantAsLocal(t, roots[1]+job+"?delegation="+token, local, 0, "check", "--json")

	forged := token[:40] + "AAAAAAAA" + token[48:] // within its password
	refused := nobody.run(t, "check", roots[1]+job+"?delegation="+forged)
	if refused.wantFailure(t, "delegation token", "hdfs fetchdt"); strings.Contains(refused.Stderr, forged) {
		t.Errorf("the token is shown: %s", refused.Stderr)
	}
}
