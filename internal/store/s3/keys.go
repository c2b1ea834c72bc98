package s3

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// A keySource may have keys.
type keySource struct {
	name  string // for messages
	keys  *credentials.Credentials
	fault func(error) error // words a failure, or returns nil to go on to the next source
}

func ignore(error) error   { return nil }
func keep(err error) error { return err }

func noKeys() keySource { return keySource{"", credentials.NewStaticV4("", "", ""), ignore} }

// findKeys returns the first source that has keys. If none has, requests are not signed and the name is "".
func (f *FS) findKeys(cc *credentials.CredContext) (keySource, error) {
	for _, from := range f.settings.keyOrder(f.server) {
		source, err := f.keySource(from)
		if err != nil {
			return keySource{}, err
		}
		value, err := source.keys.GetWithContext(cc)
		if err != nil {
			err = source.fault(err)
		}
		if err != nil {
			return keySource{}, fmt.Errorf("cannot get keys from %s: %s", source.name, err.Error())
		}
		if value.AccessKeyID != "" {
			return source, nil
		}
	}
	return noKeys(), nil
}

func (f *FS) keySource(from origin) (keySource, error) {
	switch from {
	case fromEnvironment:
		return environmentKeys()
	case fromProfile:
		return f.profileKeys()
	case fromSite:
		return f.settings.siteKeys(), nil
	}
	return roleKeys(), nil
}

func environmentKeys() (keySource, error) {
	keys := credentials.NewEnvAWS()
	value, err := keys.GetWithContext(nil)
	if (value.AccessKeyID == "") != (value.SecretAccessKey == "") {
		err = errors.New("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither")
	}
	return keySource{"AWS_ACCESS_KEY_ID", keys, ignore}, err
}

func (s settings) siteKeys() keySource {
	name, token := "fs.s3a.access.key", s.hadoop("session.token")
	if s.ofBucket("access.key") != "" {
		// A token belongs to one key, so the general one is not for this bucket.
		name, token = "fs.s3a.bucket."+s.bucket+".access.key", s.ofBucket("session.token")
	}
	return keySource{name, credentials.NewStaticV4(s.hadoop("access.key"), s.hadoop("secret.key"), token), ignore}
}

func (f *FS) profileKeys() (keySource, error) {
	file, err := readAWSFile("AWS_SHARED_CREDENTIALS_FILE", "credentials")
	if err != nil {
		return keySource{}, err
	}
	get := func(key string) string {
		return cmp.Or(file.Section(profileName()).Key(key).String(), f.settings.profile.Key(key).String())
	}
	name := "the AWS profile " + profileName()
	switch {
	case get("role_arn") != "":
		// Going on would sign as somebody else than the user meant.
		return keySource{}, fmt.Errorf("%s has a role_arn, which splittool cannot assume. "+
			`First run: eval "$(aws configure export-credentials --format env)"`, name)
	case get("credential_process") != "" && get("aws_access_key_id")+get("sso_role_name") == "":
		return keySource{name, credentials.New(&process{ctx: f.ctx, command: get("credential_process")}), keep}, nil
	}
	fault := func(err error) error { return profileFault(err, get("sso_role_name") != "") }
	return keySource{name, credentials.NewFileAWSCredentials("", ""), fault}, nil
}

// profileFault lets a profile be absent only if the user did not ask for it.
func profileFault(err error, isSSO bool) error {
	// The libraries have no types for a missing section, or for a missing $HOME.
	absent := errors.Is(err, fs.ErrNotExist) ||
		strings.HasSuffix(err.Error(), "does not exist") || strings.HasSuffix(err.Error(), "is not defined")
	switch {
	case absent && isSSO:
		return err // the profile is there, and its login is not
	case absent && os.Getenv("AWS_PROFILE") == "":
		return nil
	case absent:
		return errors.New("there is no such profile; correct AWS_PROFILE")
	case ini.IsErrDelimiterNotFound(err), ini.IsErrEmptyKeyName(err):
		return unreadableFile("the profile's files", err)
	}
	return err
}

func roleKeys() keySource {
	// These variables say that there is a role, so failing to get it is an error.
	for _, variable := range []string{
		"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
	} {
		if os.Getenv(variable) != "" {
			return keySource{variable, credentials.NewIAM(""), keep}
		}
	}
	if isTrue(os.Getenv("AWS_EC2_METADATA_DISABLED")) {
		return noKeys()
	}
	// Give up quickly and use no proxy, because outside Amazon nothing answers.
	dialer := &net.Dialer{Timeout: time.Second}
	return keySource{"this machine's role", credentials.New(&credentials.IAM{
		Endpoint: os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"),
		Client:   &http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{DialContext: dialer.DialContext}},
	}), ignore}
}
