package s3

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// inOwnNetwork runs the test again in a network namespace that has only loopback, and is true only there.
// So not even a faulty client can reach Amazon or a real metadata service.
func inOwnNetwork(t *testing.T) bool {
	const marker = "SPLITTOOL_TEST_OWN_NETWORK"
	if os.Getenv(marker) != "" {
		socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
		must(t, err)
		loopback, err := unix.NewIfreq("lo")
		must(t, err)
		loopback.SetUint16(unix.IFF_UP)
		if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback); err != nil {
			t.Skipf("cannot bring up loopback: %v", err)
		}
		must(t, unix.Close(socket))
		return true
	}
	var out strings.Builder
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{marker + "=1", "TMPDIR=" + t.TempDir()}, &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := cmd.Start(); err != nil {
		t.Skipf("cannot make a network namespace: %v", err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v\n%s", err, &out)
	} else if strings.Contains(out.String(), "--- SKIP") {
		t.Skip(&out)
	}
	return false
}

// Every request for S3 goes to a proxy on loopback, which answers in the place of the server.
func TestTheMachinesRoleIsOnlyForAmazon(t *testing.T) {
	if !inOwnNetwork(t) {
		return
	}
	var asked atomic.Bool
	metadata := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Store(true)
		answer := "role"
		if strings.HasSuffix(r.URL.Path, "/role") {
			answer = `{"Code": "Success", "AccessKeyId": "role", "SecretAccessKey": "x"}`
		}
		_, _ = io.WriteString(w, answer)
	})
	common := proxyTo(serve(t, tellSigner)) + "AWS_EC2_METADATA_DISABLED= AWS_EC2_METADATA_SERVICE_ENDPOINT=" + metadata
	container := " AWS_CONTAINER_CREDENTIALS_FULL_URI=" + metadata + "/role"
	const amazon, anonymous = "endpoint=http://s3.amazonaws.com ", provider + "AnonymousAWSCredentialsProvider"
	for settings, want := range map[string]string{
		amazon:             "role us-east-1",
		amazon + container: "role us-east-1",
		"endpoint=http://s3.eu-west-1.amazonaws.com AWS_REGION=us-west-2": "role eu-west-1",
		amazon + siteKeys:                                      "site us-east-1",
		amazon + profileKeys:                                   "profile us-east-1",
		amazon + "AWS_EC2_METADATA_DISABLED=true":              "nobody",
		amazon + anonymous:                                     "nobody",
		amazon + anonymous + container:                         "nobody",
		"AWS_ENDPOINT_URL=http://s3.amazonaws.com" + anonymous: "nobody",
		"endpoint=http://store.invalid":                        "nobody",
		"endpoint=http://store.invalid" + container:            "nobody",
		"AWS_ENDPOINT_URL=http://store.invalid":                "nobody",
		"endpoint=http://s3.not-amazonaws.com":                 "nobody",
		"endpoint=http://s3-1.us-east-1.elb.amazonaws.com":     "nobody",
	} {
		t.Run(settings, func(t *testing.T) {
			asked.Store(false)
			expectETag(t, bucket(t, "", setUp(t, common+" "+settings), time.Minute), want)
			if asked.Load() != strings.HasPrefix(want, "role") {
				t.Errorf("the role was asked for: %v", asked.Load())
			}
		})
	}
}
