// Package hadoop has Hadoop's own words for files: paths, ranges, statuses and the names of its classes.
package hadoop

import (
	"net/netip"
	"strings"
)

// splitPath divides a path as Hadoop's Path does: nothing in it is percent-encoded.
func splitPath(path string) (scheme, authority, rest string, hasScheme bool) {
	rest = path
	for i := 0; i < len(path) && path[i] != '/' && !hasScheme; i++ {
		if path[i] == ':' {
			scheme, rest, hasScheme = path[:i], path[i+1:], true
		}
	}
	if len(rest) > 2 && rest[:2] == "//" {
		end := strings.IndexByte(rest[2:], '/') + 2
		if end < 2 {
			end = len(rest)
		}
		authority, rest = rest[2:end], rest[end:]
	}
	return scheme, authority, rest, hasScheme
}

// Scheme returns a path's scheme, or "".
func Scheme(path string) string {
	scheme, _, _, _ := splitPath(path)
	return strings.ToLower(scheme)
}

// Authority returns a path's host and port, or "".
func Authority(path string) string {
	_, authority, _, _ := splitPath(path)
	return authority
}

// Unqualified returns a path without its scheme and authority.
func Unqualified(path string) string {
	_, _, rest, _ := splitPath(path)
	return rest
}

// Dir returns all but the last element of a path.
func Dir(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// PathException returns what the constructor of Hadoop's Path throws for path, or "" if it takes it.
func PathException(path string) string {
	const illegal = "java.lang.IllegalArgumentException: "
	const syntax = illegal + "java.net.URISyntaxException: "
	scheme, authority, rest, hasScheme := splitPath(path)
	switch {
	case path == "":
		return illegal + "Can not create a Path from an empty string"
	case hasScheme && rest != "" && rest[0] != '/':
		return syntax + "Relative path in absolute URI: " + path
	case hasScheme && scheme == "":
		return syntax + "Expected scheme name at index 0"
	case hasScheme && !validScheme(scheme):
		return syntax + "Illegal character in scheme name"
	case hasScheme && authority == "" && rest == "":
		return syntax + "Expected scheme-specific part"
	case !validAuthority(authority):
		return syntax + "Illegal character in authority"
	}
	return ""
}

func validScheme(scheme string) bool {
	for i := range len(scheme) {
		c := scheme[i]
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || (c < '0' || c > '9') && c != '+' && c != '-' && c != '.') {
			return false
		}
	}
	return true
}

// validAuthority looks only at brackets: java.net.URI quotes every other character that it dislikes.
func validAuthority(authority string) bool {
	if strings.IndexByte(authority, '[') < 0 && strings.IndexByte(authority, ']') < 0 {
		return true
	}
	user, host, _ := strings.Cut(authority, "[")
	address, port, closed := strings.Cut(host, "]")
	ip, err := netip.ParseAddr(address)
	return closed && err == nil && ip.Is6() && (user == "" || strings.HasSuffix(user, "@")) &&
		(port == "" || port[0] == ':' && strings.Trim(port[1:], "0123456789") == "")
}
