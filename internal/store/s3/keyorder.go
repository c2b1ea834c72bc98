package s3

import (
	"slices"
	"strings"
)

// An origin is a place where keys may be.
type origin int

const (
	fromEnvironment origin = iota
	fromProfile
	fromSite
	fromRole
	anonymous
)

// providers are the classes that fs.s3a.aws.credentials.provider may name, of Hadoop and of both AWS SDKs.
var providers = map[string][]origin{
	"AnonymousAWSCredentialsProvider":         {anonymous},
	"AnonymousCredentialsProvider":            {anonymous},
	"AnonymousAWSCredentials":                 {anonymous},
	"SimpleAWSCredentialsProvider":            {fromSite},
	"TemporaryAWSCredentialsProvider":         {fromSite},
	"EnvironmentVariableCredentialsProvider":  {fromEnvironment},
	"ProfileCredentialsProvider":              {fromProfile},
	"ProfileAWSCredentialsProvider":           {fromProfile},
	"IAMInstanceCredentialsProvider":          {fromRole},
	"InstanceProfileCredentialsProvider":      {fromRole},
	"ContainerCredentialsProvider":            {fromRole},
	"EC2ContainerCredentialsProviderWrapper":  {fromRole},
	"WebIdentityTokenCredentialsProvider":     {fromRole},
	"WebIdentityTokenFileCredentialsProvider": {fromRole},
	"DefaultAWSCredentialsProviderChain":      {fromEnvironment, fromProfile, fromRole},
	"DefaultCredentialsProvider":              {fromEnvironment, fromProfile, fromRole},
}

// keyOrder lists where to look for keys. It leaves out those that were set up for another server.
func (s settings) keyOrder(at server) []origin {
	var listed []origin
	if at.siteFits {
		for class := range strings.SplitSeq(s.hadoop("aws.credentials.provider"), ",") {
			listed = append(listed, providers[strings.TrimSpace(class[strings.LastIndex(class, ".")+1:])]...)
		}
	}
	order := []origin{fromEnvironment, fromProfile, fromSite, fromRole} // as the AWS tools have it
	if end := slices.Index(listed, anonymous); end >= 0 {
		order = listed[:end]
	} else if at.namedBySite {
		order = []origin{fromSite, fromEnvironment, fromProfile, fromRole}
		if listed != nil {
			order = listed
		}
		if at.typed {
			order = append([]origin{fromEnvironment}, order...)
		}
	}
	allowed := map[origin]bool{
		fromEnvironment: true,
		fromProfile:     at.profileFits || slices.Contains(listed, fromProfile),
		fromSite:        at.siteFits,
		fromRole:        isAmazon(at.url),
	}
	return slices.DeleteFunc(slices.Clone(order), func(from origin) bool { return !allowed[from] })
}
