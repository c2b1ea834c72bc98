package cluster

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"splittool/internal/textfile"
)

// Limits on the files of a Kerberos configuration.
const (
	maxProfileSize  = 16 << 20
	maxIncludeDepth = 16
)

// A profile is a section or block of krb5.conf, or the whole of it. MIT Kerberos calls the format
// a profile. Blocks of the same name are merged, and a name may have several values.
type profile struct {
	values map[string][]string
	blocks map[string]*profile

	// final is the number, from 1, of the file that marked the block with "*".
	// Later files of KRB5_CONFIG add nothing to it.
	final int
}

func newProfile() *profile {
	return &profile{values: map[string][]string{}, blocks: map[string]*profile{}}
}

// block returns the block of that name, and makes it if there is none.
func (p *profile) block(name string) *profile {
	if p.blocks[name] == nil {
		p.blocks[name] = newProfile()
	}
	return p.blocks[name]
}

// first returns the value that counts where only one is wanted.
func (p *profile) first(name string) string {
	if len(p.values[name]) == 0 {
		return ""
	}
	return p.values[name][0]
}

// readProfile reads the files and directories of a list such as KRB5_CONFIG. It passes over any
// that is missing.
func readProfile(list string) (*profile, error) {
	root := newProfile()
	for i, name := range filepath.SplitList(list) {
		if err := (profileReader{root: root, number: i + 1}).include(name); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// A profileReader reads one file.
type profileReader struct {
	root   *profile
	number int        // of the file in the list, or of the one that includes it
	depth  int        // of includes
	open   []*profile // the section, and the blocks that are open in it
}

// include reads a file, or the files of a directory.
func (r profileReader) include(name string) error {
	r.open = nil
	r.depth++
	if r.depth > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested more than %d deep", name, maxIncludeDepth)
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return r.readFile(name)
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return err
	}
	wanted := regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`) // not backups, such as realm.conf.rpmsave
	for _, entry := range entries {
		if entry.IsDir() || !wanted.MatchString(entry.Name()) {
			continue
		}
		if err := r.include(filepath.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (r profileReader) readFile(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	limited := &io.LimitedReader{R: f, N: maxProfileSize}
	lines := bufio.NewScanner(textfile.NewReader(limited))
	for number := 1; lines.Scan(); number++ {
		words := strings.Fields(lines.Text())
		if len(words) > 1 && (words[0] == "include" || words[0] == "includedir") && words[1][0] != '=' {
			target := strings.TrimPrefix(strings.TrimSpace(lines.Text()), words[0])
			if err := r.include(strings.TrimSpace(target)); err != nil {
				return err
			}
		} else if err := r.readLine(strings.TrimSpace(lines.Text())); err != nil {
			return fmt.Errorf("%s, line %d: %w", name, number, err)
		}
	}
	if lines.Err() != nil {
		return fmt.Errorf("%s: %w", name, lines.Err())
	}
	if limited.N == 0 {
		return fmt.Errorf("%s is over the limit of %d MiB", name, maxProfileSize>>20)
	}
	return nil
}

func (r *profileReader) readLine(line string) error {
	switch {
	case strings.HasPrefix(line, "["):
		name, rest, closed := strings.Cut(line[1:], "]")
		if !closed {
			return errors.New(`expected "]"`)
		}
		if len(r.open) > 1 {
			return errors.New(`expected "}" before a new section`)
		}
		r.open = nil
		r.enter(r.root, name, strings.HasPrefix(rest, "*"))
		return nil
	case r.open == nil: // anything before the first section is a comment
		return nil
	case isBlankOrComment(line):
		return nil
	case line[0] == '{': // after "NAME =", which has opened the block
		return nil
	}

	current := r.open[len(r.open)-1]
	if line[0] == '}' {
		if len(r.open) == 1 {
			return errors.New(`"}" closes nothing`)
		}
		if strings.HasPrefix(line, "}*") {
			current.final = r.number
		}
		r.open = r.open[:len(r.open)-1]
		return nil
	}

	name, value, found := strings.Cut(line, "=")
	if !found {
		return errors.New("expected NAME = VALUE")
	}
	name, final := strings.CutSuffix(strings.TrimSpace(name), "*")
	value = strings.TrimSpace(value)
	switch {
	case value == "", value[0] == '{' && isBlankOrComment(value[1:]):
		r.enter(current, name, final)
		return nil
	case value[0] == '"':
		value, _, _ = strings.Cut(value[1:], `"`)
	}
	current.values[name] = append(current.values[name], value)
	return nil
}

func isBlankOrComment(s string) bool {
	s = strings.TrimSpace(s)
	return s == "" || s[0] == '#' || s[0] == ';'
}

// enter opens a section or a block.
func (r *profileReader) enter(parent *profile, name string, final bool) {
	block := parent.block(name)
	if block.final != 0 && block.final < r.number {
		block = newProfile() // read, and thrown away
	}
	if final {
		block.final = r.number
	}
	r.open = append(r.open, block)
}
