package dump

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/yarn"
)

// A Selection picks splits. A split must meet each kind of condition that was added, and any one
// of that kind. The zero value picks all.
type Selection struct {
	Limit int // the most splits to pick; 0 for no limit

	// Copies, if set, lets a path also pick the maps of DistCp that copy it.
	Copies Copies

	tasks yarn.Tasks
	paths []pathPattern
	bytes []int64
	hosts []string
}

// AddTasks picks tasks by index ("7"), range ("3-9", "100-"), or task or attempt id
// ("attempt_1766620800000_0001_m_000007_0", "m_000007"), with commas between several.
func (sel *Selection) AddTasks(spec string) error { return sel.tasks.Add(spec) }

// AddPath picks the splits that read a file or directory that matches a glob, or is written just
// like it. An absolute one may leave out the scheme, host or port; a relative one matches in any
// directory. A range as Hadoop logs it, "path:start+length", picks only that range; the whole
// "Processing split:" line may be given.
func (sel *Selection) AddPath(glob string) error {
	if glob == "" {
		return errors.New("expected a path or a glob")
	}
	ranges := hadoop.ParseRanges(glob)
	for _, r := range ranges {
		p := newPathPattern(r.Path)
		p.ranged, p.start, p.length = true, r.Start, r.Length
		sel.paths = append(sel.paths, p)
	}
	if ranges == nil {
		sel.paths = append(sel.paths, newPathPattern(glob))
	}
	return nil
}

func newPathPattern(glob string) pathPattern {
	p := pathPattern{glob: strings.TrimSuffix(glob, "/")}
	if strings.Contains(glob, ":/") {
		p.scheme, p.authority, p.glob = hadoop.Scheme(glob), hadoop.Authority(glob), hadoop.Unqualified(p.glob)
	}
	p.literal, p.valid = p.glob+"/", doublestar.ValidatePattern(p.glob)
	p.relative = p.glob != "" && p.glob[0] != '/'
	if p.relative {
		p.glob, p.literal = "**/"+p.glob, "/"+p.literal
	}
	return p
}

// AddByte picks the splits with a range that holds the byte at an offset, among the paths that are picked.
func (sel *Selection) AddByte(offset int64) { sel.bytes = append(sel.bytes, offset) }

// AddHost picks the splits that prefer a host, named by a glob, with or without its domain and port.
func (sel *Selection) AddHost(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	glob = strings.ToLower(strings.TrimSpace(glob))
	sel.hosts = append(sel.hosts, glob)
	if host, _, err := net.SplitHostPort(glob); err == nil && host != "" {
		sel.hosts = append(sel.hosts, host)
	}
	return nil
}

// MatchRange reports whether a range meets the conditions on paths and bytes.
func (sel *Selection) MatchRange(in format.Range) bool {
	holds := func(offset int64) bool { return in.Start <= offset && offset-in.Start < in.Length }
	if sel.bytes != nil && !slices.ContainsFunc(sel.bytes, holds) {
		return false
	}
	return len(sel.paths) == 0 || slices.ContainsFunc(sel.paths, func(p pathPattern) bool { return p.match(in) })
}

type pathPattern struct {
	scheme, authority string // if given
	glob, literal     string // the rest; the literal between slashes
	valid, relative   bool
	ranged            bool
	start, length     int64
}

func (p *pathPattern) match(in format.Range) bool {
	if p.ranged && (in.Start != p.start || in.Length != p.length) {
		return false
	}
	if p.scheme != "" && p.scheme != hadoop.Scheme(in.Path) {
		return false
	}
	if authority := hadoop.Authority(in.Path); p.authority != "" && authority != p.authority &&
		!doublestar.MatchUnvalidated(p.authority, authority) && !strings.HasPrefix(authority, p.authority+":") {
		return false
	}
	name := hadoop.Unqualified(in.Path)
	return strings.HasPrefix(name+"/", p.literal) || p.relative && strings.Contains("/"+name+"/", p.literal) ||
		p.valid && (doublestar.MatchUnvalidated(p.glob, name) || doublestar.MatchUnvalidated(p.glob+"/**", name))
}

func (sel *Selection) matchHost(host string) bool {
	host = strings.ToLower(host)
	short, _, _ := strings.Cut(host, ".")
	return slices.ContainsFunc(sel.hosts, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, host) || doublestar.MatchUnvalidated(glob, short)
	})
}

// MatchTask reports whether a task meets the conditions on tasks. It suits [format.Reader.DecodeOnly].
func (sel *Selection) MatchTask(index int) bool {
	return sel.tasks == nil || sel.tasks.Has(index)
}

func (sel *Selection) matchInputs(s *format.Split) bool {
	if sel.paths == nil && sel.bytes == nil || slices.ContainsFunc(s.Inputs, sel.MatchRange) {
		return true
	}
	copies, _ := sel.Copies.of(s)
	return slices.ContainsFunc(copies, sel.MatchRange)
}

func (sel *Selection) match(s *format.Split) bool {
	return sel.MatchTask(s.Index) &&
		(sel.hosts == nil || slices.ContainsFunc(s.Locations, sel.matchHost)) &&
		sel.matchInputs(s)
}

// From returns the selected splits of src. It stops reading once no more can be picked.
func (sel *Selection) From(src format.Source) format.Source {
	if sel.Limit == 0 && sel.tasks == nil && sel.paths == nil && sel.bytes == nil && sel.hosts == nil {
		return src
	}
	picked := &selected{Source: src, sel: sel, last: math.MaxInt}
	if sel.tasks != nil {
		picked.last = sel.tasks.Last()
	}
	return picked
}

type selected struct {
	format.Source
	sel         *Selection
	read, given int
	last        int // the highest index that can match
}

func (p *selected) Next() (*format.Split, error) {
	for p.read <= p.last && (p.sel.Limit == 0 || p.given < p.sel.Limit) {
		s, err := p.Source.Next()
		if err != nil {
			return nil, err
		}
		p.read++
		if p.sel.match(s) {
			p.given++
			return s, nil
		}
	}
	return nil, io.EOF
}

// Rest is empty: bytes outside any split belong to no selection.
func (p *selected) Rest() (split, meta format.Remainder) {
	none := format.Remainder{Reader: strings.NewReader("")}
	return none, none
}
