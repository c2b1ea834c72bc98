package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
)

// Chosen is the file systems that the user chose. A path inside a job's files is data,
// so it is opened only through one of these. It is safe for parallel use.
type Chosen struct {
	ctx          context.Context
	mappings     []mapping
	allowDefault func() error

	mu    sync.Mutex
	roots map[string]*Place // by scheme and authority; nil until first used
}

type mapping struct {
	from string
	to   Place
}

// A NotChosenError says that a path is on a file system that the user did not choose.
type NotChosenError struct{ Root string }

func (e *NotChosenError) Error() string {
	return fmt.Sprintf("the input is on %s, and splittool contacts only the file systems that you choose", e.Root)
}

// Mapping returns the value of --map-path that allows the file system.
func (e *NotChosenError) Mapping() string { return e.Root + "=" + e.Root }

// NewChosen starts with the local disk and the default file system of this machine's Hadoop client.
func NewChosen(ctx context.Context) *Chosen {
	c := &Chosen{ctx: ctx, roots: map[string]*Place{}}
	c.allowDefault = sync.OnceValue(func() error { // most commands never need it
		site, err := conf.Site()
		c.Allow(site.Get(conf.KeyDefaultFS))
		return err
	})
	return c
}

func rootOf(url string) string {
	return hadoop.Scheme(url) + "://" + strings.ToLower(hadoop.Authority(url)) + "/"
}

// Allow adds the file system of a URL that the user gave.
func (c *Chosen) Allow(url string) {
	if _, known := c.roots[rootOf(url)]; IsURL(url) && !known {
		c.roots[rootOf(url)] = nil
	}
}

// CutMapping divides FROM=TO. Either may hold an = of its own, as in dt=2026-03-14, so it prefers
// the one before a URL, a rooted path or something that exists.
func CutMapping(spec string) (from, to string, ok bool) {
	for i := range len(spec) {
		if spec[i] != '=' || i == 0 || i == len(spec)-1 {
			continue
		}
		rest := spec[i+1:]
		if _, err := os.Stat(rest); err == nil || IsURL(rest) || rest[0] == '/' || rest[0] == '.' {
			return spec[:i], rest, true
		}
	}
	from, to, _ = strings.Cut(spec, "=")
	return from, to, from != "" && to != ""
}

// Map makes paths that start with from be read from to.
func (c *Chosen) Map(from, to string) error {
	place, err := LocateFile(c.ctx, to)
	if err == nil && place.IsLocal() {
		if _, err := place.Stat(); errors.Is(err, syscall.ENOTDIR) {
			return fmt.Errorf("%s leads into a file; input is not read from an archive, so unpack it first", to)
		}
	}
	c.mappings = append(c.mappings, mapping{from, place})
	slices.SortStableFunc(c.mappings, func(a, b mapping) int { return len(b.from) - len(a.from) })
	return err
}

// below returns the part of a path below a mapping's start. Either may lack a scheme and host,
// as the paths in a combined split's log line do.
func (m mapping) below(url string) (rest string, ok bool) {
	if IsURL(m.from) && IsURL(url) && rootOf(m.from) != rootOf(url) {
		return "", false
	}
	from := strings.TrimSuffix(hadoop.Unqualified(m.from), "/")
	rest, ok = strings.CutPrefix(path.Clean(hadoop.Unqualified(url)), from)
	return rest, ok && (rest == "" || rest[0] == '/')
}

// IsMapped reports whether a path is read from somewhere else.
func (c *Chosen) IsMapped(url string) bool {
	return slices.ContainsFunc(c.mappings, func(m mapping) bool {
		_, ok := m.below(url)
		return ok
	})
}

// IsCopy reports whether a path is read from a copy: on the local disk, or under another name.
func (c *Chosen) IsCopy(url string) bool {
	for _, m := range c.mappings {
		if _, ok := m.below(url); ok {
			return m.to.IsLocal() || path.Clean(m.to.Path()) != path.Clean("/"+hadoop.Unqualified(m.from))
		}
	}
	return false
}

// Resolve returns where to read a path that a job names. One with no scheme is on the local disk.
func (c *Chosen) Resolve(url string) (Place, error) {
	for _, m := range c.mappings {
		if rest, ok := m.below(url); ok {
			return m.to.Join(rest), nil
		}
	}
	if !IsURL(url) || hadoop.Scheme(url) == "file" {
		return LocateFile(c.ctx, url)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.allowDefault(); err != nil {
		return Place{}, err
	}
	name := rootOf(url)
	root, chosen := c.roots[c.withDefaultPort(name)]
	if !chosen {
		return Place{}, &NotChosenError{name}
	}
	if root == nil {
		place, err := LocateFile(c.ctx, name)
		if err != nil {
			return Place{}, err
		}
		root = &place
		c.roots[c.withDefaultPort(name)] = root
	}
	return root.Join(hadoop.Unqualified(url)), nil
}

// withDefaultPort returns the spelling under which a root was chosen: hdfs://nn1/ is hdfs://nn1:8020/.
func (c *Chosen) withDefaultPort(root string) string {
	const port = ":8020/"
	other := strings.TrimSuffix(root, "/") + port
	if host, hasPort := strings.CutSuffix(root, port); hasPort {
		other = host + "/"
	}
	if _, chosen := c.roots[other]; chosen && hadoop.Scheme(root) == "hdfs" {
		return other
	}
	return root
}
