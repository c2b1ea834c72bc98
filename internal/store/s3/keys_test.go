package s3

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"splittool/internal/conf"
)

// signer returns a request's key, region and session token.
func signer(r *http.Request) string {
	_, scope, signed := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	if !signed {
		return "nobody"
	}
	parts := strings.Split(scope, "/")
	return strings.TrimSpace(parts[0] + " " + parts[2] + " " + r.Header.Get("X-Amz-Security-Token"))
}

// tellSigner sends a file whose ETag says who asked for it.
func tellSigner(w http.ResponseWriter, r *http.Request) { sendObject(w, r, signer(r)) }

func expectETag(t *testing.T, fsys *FS, want string) {
	t.Helper()
	if info, err := fsys.stat("/a"); err != nil || info.etag != want {
		t.Errorf("got %+v, %v; want %s", info, err, want)
	}
}

// setUp applies settings of the form NAME=VALUE, parted by spaces, and returns those for the site files.
// A name starts with "AWS_", with "profile." for the default profile, or with what follows "fs.s3a.".
func setUp(t *testing.T, settings string) *conf.Conf {
	home := isolate(t)
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"} {
		t.Setenv(name, "")
	}
	site, profile := conf.New(), "[default]\n"
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		if line, ok := strings.CutPrefix(setting, "profile."); ok {
			profile += line + "\n"
		} else if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, value)
		} else {
			site.Set("fs.s3a."+name, value)
		}
	}
	write(t, filepath.Join(home, "config"), profile)
	return site
}

const (
	envKeys     = " AWS_ACCESS_KEY_ID=env AWS_SECRET_ACCESS_KEY=x "
	profileKeys = " profile.aws_access_key_id=profile profile.aws_secret_access_key=x "
	siteKeys    = " access.key=site secret.key=x "
	bucketKeys  = " bucket.logs.access.key=bucket bucket.logs.secret.key=x "
	provider    = " aws.credentials.provider=org.apache.hadoop.fs.s3a."
)

func TestKeysGoOnlyToTheirServer(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") })
	addresses := strings.NewReplacer("HERE", serve(t, tellSigner), "OTHER", other)
	for name, test := range map[string]struct{ settings, want string }{
		"typed: the environment first": {"AWS_ENDPOINT_URL=HERE" + envKeys + profileKeys + siteKeys, "env us-east-1"},
		"typed: then the profile":      {"AWS_ENDPOINT_URL=HERE" + profileKeys + siteKeys, "profile us-east-1"},
		"typed: then the site":         {"AWS_ENDPOINT_URL=HERE endpoint.region=s" + siteKeys, "site s"},
		"typed: not another's site":    {"AWS_ENDPOINT_URL=HERE endpoint=OTHER" + siteKeys, "nobody"},
		"typed: not another's profile": {"AWS_ENDPOINT_URL=HERE profile.endpoint_url=OTHER" + profileKeys, "nobody"},
		"typed: a profile by name": {
			"AWS_ENDPOINT_URL=HERE AWS_PROFILE=default profile.endpoint_url=OTHER" + profileKeys, "profile us-east-1"},
		"typed: the site's own": {"AWS_ENDPOINT_URL=HERE endpoint=HERE" + profileKeys + siteKeys, "site us-east-1"},

		"site: its keys and region": {
			"endpoint=HERE endpoint.region=s session.token=t AWS_REGION=e" + envKeys + profileKeys + siteKeys, "site s t"},
		"site: no token of another key": {
			"bucket.logs.endpoint=HERE session.token=t" + siteKeys + bucketKeys, "bucket us-east-1"},
		"site: then the environment": {"endpoint=HERE AWS_REGION=e" + envKeys + profileKeys, "env e"},
		"site: never the profile":    {"endpoint=HERE AWS_PROFILE=default" + profileKeys, "nobody"},
		"site: whatever the profile": {"endpoint=HERE profile.role_arn=r profile.region=p" + siteKeys, "site us-east-1"},
		"site: only its providers":   {"endpoint=HERE" + provider + "SimpleAWSCredentialsProvider" + envKeys, "nobody"},
		"site: the profile's provider": {
			"endpoint=HERE" + provider + "auth.ProfileAWSCredentialsProvider" + profileKeys + siteKeys, "profile us-east-1"},
		"site: anonymous": {
			"endpoint=HERE" + provider + "AnonymousAWSCredentialsProvider" + envKeys + siteKeys, "nobody"},

		"profile: its keys and region": {
			"profile.endpoint_url=HERE profile.region=p endpoint=OTHER" + profileKeys + siteKeys, "profile p"},
		"profile: not the site's keys for Amazon": {"profile.endpoint_url=HERE" + siteKeys, "nobody"},
	} {
		t.Run(name, func(t *testing.T) {
			expectETag(t, bucket(t, "", setUp(t, addresses.Replace(test.settings)), time.Minute), test.want)
		})
	}
}

func TestAProfileInTheCredentialsFile(t *testing.T) {
	site := setUp(t, "AWS_PROFILE=etl"+profileKeys)
	write(t, os.Getenv("AWS_SHARED_CREDENTIALS_FILE"),
		"\ufeff[etl]\r\naws_access_key_id = etl\r\naws_secret_access_key = x\r\n")
	expectETag(t, bucket(t, serve(t, tellSigner), site, time.Minute), "etl us-east-1")
}

func TestCredentialProcess(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	endpoint, dir := serve(t, tellSigner), t.TempDir()
	// The session token counts the runs.
	const script = `#!/bin/sh
printf + >> "$0.runs"
printf '{"Version": 1, "AccessKeyId": "key%s", "SecretAccessKey": "x", "SessionToken": "%s"%s}' \
	"$1" "$(cat "$0.runs")" "${2:+, \"Expiration\": \"$2\"}"
`
	for _, test := range []struct{ variable, program, command, want string }{
		{"AWS_CONFIG_FILE", "plain", "DIR/plain", "key us-east-1 +"},
		{"AWS_CONFIG_FILE", "a b", `"DIR/a b"`, "key us-east-1 +"},
		{"AWS_SHARED_CREDENTIALS_FILE", "c d", `"DIR/c d" "#1 2" 2999-01-01T00:00:00Z`, "key#1 2 us-east-1 +"},
		{"AWS_CONFIG_FILE", "expired", "DIR/expired '' 2001-01-01T00:00:00Z", "key us-east-1 ++"},
	} {
		site := setUp(t, "")
		must(t, os.WriteFile(filepath.Join(dir, test.program), []byte(script), 0o700))
		write(t, os.Getenv(test.variable), "[default]\ncredential_process = "+strings.ReplaceAll(test.command, "DIR", dir))
		expectETag(t, bucket(t, endpoint, site, time.Minute), test.want)
	}
}
