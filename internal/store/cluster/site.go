package cluster

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"splittool/internal/store/backend"
)

// A Site looks up a property of the client's configuration, core-site.xml and hdfs-site.xml.
// It returns the value trimmed and expanded, or "" if there is none.
type Site func(name string) string

func (s Site) values(name string) []string {
	return strings.Fields(strings.ReplaceAll(s(name), ",", " "))
}

// nameService returns the name service that a URL's authority stands for, or "" if it is a host.
// Hadoop looks only at the host, so "warehouse:8020" can be a name service too.
func (s Site) nameService(authority string) string {
	name, _, hasPort := strings.Cut(authority, ":")
	if !slices.Contains(s.values("dfs.nameservices"), name) {
		return ""
	}
	if hasPort && s("dfs.ha.namenodes."+name) == "" {
		return "" // without HA, it is a host that has the same name
	}
	return name
}

// nameNodes returns the addresses that u stands for: one, or several for an HA name service.
func (s Site) nameNodes(u URL) ([]string, error) {
	key, port := protocols[u.Scheme].addressKey, protocols[u.Scheme].port
	service := s.nameService(u.Authority)
	if service == "" {
		return []string{withPort(u.Authority, port)}, nil
	}
	_, given, hasPort := strings.Cut(u.Authority, ":")
	if u.Scheme == schemeRPC && hasPort && given != port {
		return nil, &backend.Failure{ // in Hadoop's words
			Cause: fmt.Sprintf("Port %s specified in URI %s but host '%s' is a logical (HA) namenode "+
				"and does not use port information", given, u.Root(), service),
			Remedy: "Leave out the port.",
		}
	}

	key += "." + service
	var addresses []string
	for _, id := range s.values("dfs.ha.namenodes." + service) {
		if address := s(key + "." + id); address != "" {
			addresses = append(addresses, withPort(address, port))
		}
	}
	if addresses != nil {
		return addresses, nil
	}
	if address := s(key); address != "" { // federated, without HA
		return []string{withPort(address, port)}, nil
	}
	return nil, &backend.Failure{
		Cause:  fmt.Sprintf("name service %s has no %s.* in hdfs-site.xml", service, key),
		Remedy: "Put the active name node's HOST:PORT in the URL instead.",
	}
}

func withPort(address, port string) string {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return net.JoinHostPort(strings.Trim(address, "[]"), port)
	}
	return address
}
