package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// endpoints are the addresses that the settings name. Each may be "".
type endpoints struct{ environment, profile, site string }

func (s settings) endpoints() (endpoints, error) {
	e := endpoints{site: s.hadoop("endpoint")}
	if e.site != "" && !strings.Contains(e.site, "://") && strings.EqualFold(s.hadoop("connection.ssl.enabled"), "false") {
		e.site = "http://" + e.site
	}
	if isTrue(cmp.Or(os.Getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"), s.aws("ignore_configured_endpoint_urls"))) {
		return e, nil
	}
	e.environment = cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	e.profile = s.aws("endpoint_url")
	if name := s.aws("services"); name != "" {
		services, err := s.config.GetSection("services " + name)
		if err != nil {
			return e, fmt.Errorf("the AWS profile %s needs a section [services %s], and there is none", profileName(), name)
		}
		e.profile = cmp.Or(forS3(services, "endpoint_url"), e.profile)
	}
	return e, nil
}

// amazonEndpoint returns the way into the part of Amazon that holds a region.
func amazonEndpoint(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "s3." + region + ".amazonaws.com.cn"
	case strings.HasPrefix(region, "us-gov-"):
		return "s3." + region + ".amazonaws.com"
	}
	return "s3.amazonaws.com"
}

// isAmazon also tests the domain, because the library accepts names that only look like Amazon's.
func isAmazon(u *url.URL) bool {
	return s3utils.IsAmazonEndpoint(*u) && strings.HasSuffix(strings.TrimSuffix(u.Hostname(), ".cn"), ".amazonaws.com")
}

// names reports whether an endpoint is the server at u. All of Amazon's count as one.
func names(endpoint string, u *url.URL) bool {
	named, err := ParseEndpoint(endpoint)
	return err == nil && (strings.EqualFold(named.String(), u.String()) || isAmazon(named) && isAmazon(u))
}

// ParseEndpoint reads a server's address. Without a scheme it means HTTPS.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	if strings.Contains(endpoint, "@") {
		return nil, errors.New("it takes no keys; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	full := strings.TrimRight(strings.TrimSpace(endpoint), "/")
	if !strings.Contains(endpoint, "://") {
		full = "https://" + full
	}
	u, err := url.Parse(full)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.Path+u.RawQuery != "" {
		return nil, fmt.Errorf("expected https://HOST:PORT or http://HOST:PORT, found %q", endpoint)
	}
	return u, nil
}
