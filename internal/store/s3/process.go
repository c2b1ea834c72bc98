package s3

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// A process gets keys from a profile's credential_process.
// The library's own way needs an argument, and does not know quotes.
type process struct {
	ctx     context.Context
	command string
	expires time.Time // zero for keys that last
}

func (p *process) IsExpired() bool { return !p.expires.IsZero() && time.Until(p.expires) < time.Minute }

func (p *process) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return p.Retrieve()
}

// Retrieve quotes neither the command nor its output in an error, since both may hold a key.
func (p *process) Retrieve() (credentials.Value, error) {
	shell, flag := "/bin/sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd.exe", "/C"
	}
	cmd := exec.CommandContext(p.ctx, shell, flag, p.command)
	cmd.WaitDelay = time.Second // a child of the shell may keep its output open
	out, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return credentials.Value{}, fmt.Errorf("its credential_process failed (%w). Run it yourself to see why", err)
	}
	var keys struct {
		AccessKeyID, SecretAccessKey, SessionToken string
		Expiration                                 time.Time
	}
	if json.Unmarshal(out, &keys) != nil || keys.AccessKeyID == "" || keys.SecretAccessKey == "" {
		return credentials.Value{}, errors.New("its credential_process must print JSON with AccessKeyId and SecretAccessKey")
	}
	p.expires = keys.Expiration
	return credentials.Value{
		AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.SessionToken,
		Expiration: keys.Expiration, SignerType: credentials.SignatureV4,
	}, nil
}
