package archive

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"splittool/internal/store/backend"
)

// A node is a file, link or directory. It is its own [fs.FileInfo].
type node struct {
	backend.Info

	content  func() (io.ReaderAt, error) // of a file
	target   string                      // of a link, as stored
	children []*node                     // of a directory
	implied  bool                        // a directory that has no entry of its own
}

// impliedDir returns a directory that has no entry of its own.
func impliedDir(name string, modified time.Time) *node {
	return &node{Info: backend.Info{Base: name, FileMode: fs.ModeDir | 0o755, Modified: modified}, implied: true}
}

// A tree holds an archive's nodes by their paths, and keeps it within the limits.
type tree struct {
	nodes map[string]*node

	entries, nameBytes int
	bytes              int64
}

// count takes note of an entry before any of its bytes are unpacked.
func (t *tree) count(name string, size int64) error {
	t.entries++
	t.nameBytes += len(name)
	switch {
	case t.entries > maxEntries:
		return errTooMany
	case t.nameBytes > maxIndex:
		return errIndex
	case size < 0 || size > maxUnpacked-t.bytes:
		return errTooLarge
	}
	t.bytes += size
	return nil
}

// add puts a node under the name that the archive gives it. Neither "/" nor ".." leads above the top.
// Of two entries with one name the later wins, as when tar unpacks them.
func (t *tree) add(stored string, n node) error {
	full := path.Join("/", stored)
	names := strings.Split(full, "/")
	if len(names) > maxDepth+2 {
		return errTooDeep
	}
	if slices.ContainsFunc(names, isClutter) {
		return nil
	}
	n.Base = path.Base(full)
	old := t.nodes[full]
	switch {
	case old == nil:
		return t.insert(full, &n)
	case slices.Contains(strings.Split(stored, "/"), ".."):
		return nil // it was meant for another place, so it must not hide this file
	case old.IsDir() != n.IsDir():
		return errBothKinds(full)
	}
	n.children = old.children
	*old = n
	return nil
}

// insert adds a new node, and the directories above it that the archive does not list.
func (t *tree) insert(full string, n *node) error {
	dir := path.Dir(full)
	parent := t.nodes[dir]
	if parent == nil {
		parent = impliedDir(path.Base(dir), n.Modified)
		if err := t.count(dir, 0); err != nil {
			return err
		}
		if err := t.insert(dir, parent); err != nil {
			return err
		}
	}
	if !parent.IsDir() {
		return errBothKinds(dir)
	}
	if parent.implied && n.Modified.After(parent.Modified) {
		parent.Modified = n.Modified
	}
	parent.children = append(parent.children, n)
	t.nodes[full] = n
	return nil
}

func errBothKinds(full string) error {
	return fmt.Errorf("the archive has %q both as a directory and as a file or link", full)
}

// isClutter reports whether macOS or Windows made a file, and not the user.
func isClutter(name string) bool {
	switch name {
	case "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini":
		return true
	}
	return strings.HasPrefix(name, "._")
}

// resolveLinks turns each link to a file of the archive into that file. Other links stay, and lead nowhere.
// Links to directories are among those, so that no walk can go round in a loop.
func (t *tree) resolveLinks() error {
	files := map[*node]*node{}
	for full, n := range t.nodes {
		if n.FileMode&fs.ModeSymlink != 0 {
			files[n] = t.follow(full)
		}
	}
	for link, file := range files {
		if file == nil {
			continue
		}
		if err := t.count("", file.Length); err != nil {
			return err
		}
		name := link.Base
		*link = *file
		link.Base = name
	}
	return nil
}

// follow returns the regular file that a link leads to, or nil.
func (t *tree) follow(full string) *node {
	const maxHops = 8
	for range maxHops {
		n := t.nodes[full]
		if n == nil || n.IsDir() || path.IsAbs(n.target) {
			return nil
		}
		if n.FileMode.IsRegular() {
			return n
		}
		// Without its leading "/", a path that leaves the archive keeps its "..", and matches no node.
		full = "/" + path.Join(path.Dir(full)[1:], n.target)
	}
	return nil
}
