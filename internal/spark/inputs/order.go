package inputs

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/hadoop"
)

// Ranges of equal length keep the order of their files, and every full range of a large table has the same length.
// So that order decides which task gets which.

// inSparksOrder returns files in the order in which a scan has them. It reports false if that order is not known.
func (s *Stage) inSparksOrder(files []hadoop.FileStatus, place location) (_ []hadoop.FileStatus, known bool) {
	byDir := map[string][]hadoop.FileStatus{}
	var dirs []string
	for _, file := range files {
		dir := hadoop.Dir(file.Path)
		if byDir[dir] == nil {
			dirs = append(dirs, dir)
		}
		byDir[dir] = append(byDir[dir], file)
	}
	// A local disk lists its files in no order, and a glob may have named them in any.
	if len(files) == 0 || hadoop.Scheme(files[0].Path) == "file" || !place.isWhole() || len(place.paths) != 1 {
		return files, false
	}
	if len(dirs) == 1 {
		return files, true
	}
	isPartitioned := !slices.ContainsFunc(dirs, func(dir string) bool { return !strings.Contains(dir[len(hadoop.Dir(dir)):], "=") })
	all := s.allDirs(place)
	if place.inCatalog || !isPartitioned || all == nil || strings.ContainsFunc(strings.Join(all, ""), needsEscape) {
		return files, false
	}
	var ordered []hadoop.FileStatus
	for _, dir := range inScalasOrder(all, strings.HasPrefix(s.App.Scala, "2.13")) {
		ordered = append(ordered, byDir[dir]...)
	}
	if len(ordered) != len(files) || s.App.Scala == "" {
		return files, false
	}
	return ordered, true
}

// allDirs returns the directories of a table before any were pruned, as the order depends on them all.
func (s *Stage) allDirs(place location) (dirs []string) {
	files, _ := s.list(escapeAll(place.paths), false)
	for _, file := range files {
		dirs = append(dirs, hadoop.Dir(file.Path))
	}
	return slices.Compact(dirs)
}

// needsEscape is true of the characters that change the way in which a URI is hashed.
func needsEscape(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`%"<>\^{|}[]#?`+"`", r)
}

// inScalasOrder returns directories as Spark gets them: the keys of a Scala Map that groupBy made.
// A Map of up to four keeps the order in which it was filled. A larger one is a tree of the bits of their hashes.
// The top directory is a key too if it holds a file such as _SUCCESS, but Spark has dropped those by then.
func inScalasOrder(dirs []string, isScala213 bool) []string {
	hashes := map[string]uint32{}
	for _, dir := range dirs {
		hashes[dir] = uriHash(dir)
	}
	dirs = slices.Clone(dirs)
	switch {
	case len(dirs) > 4:
		return inTree(dirs, hashes, 0, isScala213)
	case isScala213: // it is filled from a table of 16 chains, each sorted by hash
		spread := func(dir string) uint32 { return hashes[dir] ^ hashes[dir]>>16 }
		slices.SortStableFunc(dirs, func(a, b string) int {
			return cmp.Or(cmp.Compare(spread(a)%16, spread(b)%16), cmp.Compare(int32(spread(a)), int32(spread(b))))
		})
	}
	return dirs
}

// inTree goes through a tree that branches on five bits at each level. In Scala 2.13 a node's own keys come first.
func inTree(dirs []string, hashes map[string]uint32, shift int, ownFirst bool) (ordered []string) {
	if len(dirs) == 1 || shift >= 32 {
		return dirs
	}
	var branches [32][]string
	for _, dir := range dirs {
		h := hashes[dir]
		h += ^(h << 9)
		h ^= h >> 14
		h += h << 4
		h ^= h >> 10
		branches[h>>shift%32] = append(branches[h>>shift%32], dir)
	}
	var later []string
	for _, branch := range branches {
		if len(branch) > 1 && ownFirst {
			later = append(later, inTree(branch, hashes, shift+5, ownFirst)...)
		} else if len(branch) > 0 {
			ordered = append(ordered, inTree(branch, hashes, shift+5, ownFirst)...)
		}
	}
	return append(ordered, later...)
}

// uriHash is the hash of Hadoop's Path, which is that of a java.net.URI.
func uriHash(path string) uint32 {
	fold := func(h uint32, text string) uint32 {
		for i := range len(text) {
			h = 31*h + uint32(text[i])
		}
		return h
	}
	h := fold(0, hadoop.Scheme(path))*127 + fold(0, hadoop.Unqualified(path))
	host, digits, err := net.SplitHostPort(hadoop.Authority(path))
	port, _ := strconv.Atoi(digits)
	if err != nil {
		host, port = hadoop.Authority(path), -1
	}
	switch {
	case host == "":
		return h
	case strings.Contains(host, "_"): // no name of a host, so it counts as a whole
		return h*127 + fold(0, hadoop.Authority(path))
	}
	return fold(h, strings.ToLower(host)) + uint32(1949*port)
}
