package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// A server is where requests go, and which of the user's settings are meant for it.
type server struct {
	url    *url.URL
	region string // the one to try first
	lookup minio.BucketLookupType
	proxy  *url.URL // nil for that of the environment

	typed       bool // by the flag or in the environment
	namedBySite bool
	siteFits    bool // the site files are meant for this server
	profileFits bool
}

// server takes the endpoint that was given, or else the first that is set anywhere, or else Amazon's.
func (s settings) server(given string) (server, error) {
	named, err := s.endpoints()
	if err != nil {
		return server{}, err
	}
	typed := cmp.Or(given, named.environment)
	amazon := amazonEndpoint(s.region(server{siteFits: true, profileFits: true}, ""))
	u, err := ParseEndpoint(cmp.Or(typed, named.profile, named.site, amazon))
	if err != nil {
		return server{}, fmt.Errorf("the S3 endpoint: %w", err)
	}
	// Settings that name no server are for Amazon, or for the one that the user types.
	fits := func(endpoint string) bool {
		return names(endpoint, u) || endpoint == "" && (typed != "" || isAmazon(u))
	}
	at := server{
		url: u, typed: typed != "", namedBySite: names(named.site, u), siteFits: fits(named.site),
		profileFits: fits(named.profile) || typed != "" && os.Getenv("AWS_PROFILE") != "",
	}
	at.region = s.region(at, s3utils.GetRegionFromURL(*u))
	at.lookup = s.lookup(at)
	if at.siteFits {
		at.proxy, err = s.proxy()
	}
	return at, err
}

// region is never "", or the library would call GetBucketLocation, which small policies deny.
func (s settings) region(at server, inHostName string) string {
	var ofSite, ofProfile string
	if at.siteFits {
		ofSite = s.hadoop("endpoint.region")
	}
	if at.profileFits {
		ofProfile = s.aws("region")
	}
	if at.namedBySite && ofSite != "" {
		return ofSite
	}
	return cmp.Or(inHostName, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), ofProfile, ofSite, "us-east-1")
}

// lookup says whether the bucket's name goes in the path or before the host.
func (s settings) lookup(at server) minio.BucketLookupType {
	var style string
	switch pathStyle := s.hadoop("path.style.access"); {
	case at.siteFits && isTrue(pathStyle):
		style = "path"
	case at.siteFits && pathStyle != "", at.namedBySite:
		style = "virtual" // also S3A's default
	case at.profileFits:
		style = forS3(s.profile, "addressing_style")
	}
	// A certificate's wildcard covers only one part of a name.
	fitsInHost := net.ParseIP(at.url.Hostname()) == nil && s3utils.CheckValidBucketNameStrict(s.bucket) == nil &&
		(at.url.Scheme == "http" || !strings.Contains(s.bucket, "."))
	switch {
	case style == "path" || !fitsInHost:
		return minio.BucketLookupPath
	case style == "virtual":
		return minio.BucketLookupDNS
	}
	return minio.BucketLookupAuto
}

// proxy returns the one in the site files, or nil. It refuses what S3A refuses.
func (s settings) proxy() (*url.URL, error) {
	host, port := s.hadoop("proxy.host"), s.hadoop("proxy.port")
	user, password := s.hadoop("proxy.username"), s.hadoop("proxy.password")
	number, err := strconv.Atoi(cmp.Or(port, "-1"))
	switch {
	case err != nil:
		return nil, fmt.Errorf("fs.s3a.proxy.port: expected a number, found %q", port)
	case host == "" && number >= 0:
		return nil, errors.New("fs.s3a.proxy.port is set without fs.s3a.proxy.host")
	case host == "":
		return nil, nil
	case strings.ContainsAny(host, "/@"):
		return nil, errors.New("fs.s3a.proxy.host takes only a host's name")
	case (user == "") != (password == ""):
		return nil, errors.New("set both fs.s3a.proxy.username and fs.s3a.proxy.password, or neither")
	case s.hadoop("proxy.domain")+s.hadoop("proxy.workstation") != "":
		return nil, errors.New("fs.s3a.proxy.domain and fs.s3a.proxy.workstation ask for NTLM, which splittool lacks")
	}
	proxy := &url.URL{Scheme: "http", Host: host}
	if isTrue(s.hadoop("proxy.ssl.enabled")) {
		proxy.Scheme = "https"
	}
	if number >= 0 {
		proxy.Host = net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(number))
	}
	if user != "" {
		proxy.User = url.UserPassword(user, password)
	}
	return proxy, nil
}
