package dump

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"splittool/format"
)

// A Selection picks splits. A split must meet each kind of condition that was added, and any one
// of that kind. The zero value picks all.
type Selection struct {
	Limit int // the most splits to pick; 0 for no limit

	tasks [][2]int
	paths []string
	hosts []string
}

// AddTasks picks tasks by index ("7"), range ("3-9", "100-"), or task or attempt id
// ("attempt_1766620800000_0001_m_000007_0", "m_000007"), with commas between several.
func (sel *Selection) AddTasks(spec string) error {
	id := regexp.MustCompile(`(?i)(?:(?:task|attempt)_[a-z0-9]+_\d+_|\b)([mr])_(\d+)(?:_\d+)?`)
	for part := range strings.SplitSeq(strings.Trim(spec, " \t\r\n,:;.[]()'\""), ",") {
		if m := id.FindStringSubmatch(part); m != nil && strings.EqualFold(m[1], "r") {
			return fmt.Errorf("%s is a reduce task, and only map tasks read splits", m[0])
		}
		from, to, isRange := strings.Cut(strings.ReplaceAll(id.ReplaceAllString(part, "$2"), " ", ""), "-")
		if !isRange {
			to = from
		} else if to == "" {
			to = strconv.Itoa(math.MaxInt32)
		}
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil || last < first {
			return fmt.Errorf("expected an index, a range such as 3-9, or a map task's or attempt's id, found %q", part)
		}
		sel.tasks = append(sel.tasks, [2]int{first, last})
	}
	return nil
}

// AddPath picks the splits that read a file or directory that matches a glob. One that starts
// with a slash may leave out the scheme and host; a relative one matches in any directory.
func (sel *Selection) AddPath(glob string) error {
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	sel.paths = append(sel.paths, strings.TrimSuffix(glob, "/"))
	return nil
}

// AddHost picks the splits that prefer a host, named by a glob, with or without its domain.
func (sel *Selection) AddHost(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	sel.hosts = append(sel.hosts, strings.ToLower(glob))
	return nil
}

// MatchPath reports whether path meets the conditions on paths.
func (sel *Selection) MatchPath(path string) bool {
	return len(sel.paths) == 0 || slices.ContainsFunc(sel.paths, func(glob string) bool {
		name := path
		if glob == "" || glob[0] == '/' {
			name = withoutAuthority(path)
		} else if !strings.Contains(glob, ":/") {
			glob = "**/" + glob
		}
		// A pasted path is meant as it stands, brackets and all.
		return name == glob || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

func withoutAuthority(path string) string {
	scheme, rest, found := strings.Cut(path, ":/")
	if !found || strings.Contains(scheme, "/") {
		return path
	}
	if authority, ok := strings.CutPrefix(rest, "/"); ok {
		_, rest, _ = strings.Cut(authority, "/")
	}
	return "/" + rest
}

func (sel *Selection) matchHost(host string) bool {
	host = strings.ToLower(host)
	short, _, _ := strings.Cut(host, ".")
	return slices.ContainsFunc(sel.hosts, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, host) || doublestar.MatchUnvalidated(glob, short)
	})
}

func (sel *Selection) match(s *format.Split) bool {
	return (sel.tasks == nil || slices.ContainsFunc(sel.tasks, func(t [2]int) bool { return t[0] <= s.Index && s.Index <= t[1] })) &&
		(sel.hosts == nil || slices.ContainsFunc(s.Locations, sel.matchHost)) &&
		(sel.paths == nil || slices.ContainsFunc(s.Inputs, func(in format.Range) bool { return sel.MatchPath(in.Path) }))
}

// From returns the selected splits of src. It stops reading once no more can be picked.
func (sel *Selection) From(src format.Source) format.Source {
	if sel.Limit == 0 && sel.tasks == nil && sel.paths == nil && sel.hosts == nil {
		return src
	}
	picked := &selected{Source: src, sel: sel, last: math.MaxInt}
	if sel.tasks != nil {
		picked.last = slices.MaxFunc(sel.tasks, func(a, b [2]int) int { return a[1] - b[1] })[1]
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
		if p.read++; p.sel.match(s) {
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
