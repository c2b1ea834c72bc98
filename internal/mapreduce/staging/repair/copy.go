package repair

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/output"
	"splittool/internal/store"
	"splittool/internal/textfile"
)

// staged matches the other names that Hadoop puts into a job's directory.
var staged = textfile.Pattern(
	`^\.?(job\.jar|libjars|files|archives|log4j|COMMIT_[A-Z]+|job_.*(\.jhist|_conf\.xml))(\.crc)?$`)

// copyRest copies the job's other files into dir, passing over the directories in skip. If the job
// was named by one of its files, or lies in a container, only what Hadoop stages is its own.
func (p *Plan) copyRest(dir string, skip ...string) error {
	home := p.Job.Home()
	if home == nil || p.Job.Alone {
		return nil
	}
	whole := home == p.Job.Dir && home.String() == p.Job.Name
	var seen []os.FileInfo
	for _, path := range append(skip, dir) {
		if info, err := os.Stat(path); err == nil {
			seen = append(seen, info)
		}
	}
	return p.copyTree(*home, dir, seen, func(name string) bool {
		own := strings.TrimSuffix(strings.TrimPrefix(name, "."), ".crc")
		rewritten := own == format.SplitFile || own == format.MetaFile || own == conf.JobFile
		return !rewritten && (whole || staged().MatchString(name))
	})
}

// copyTree does not enter the directories in skip: the output, and those that a link could lead back to.
func (p *Plan) copyTree(from store.Place, to string, skip []os.FileInfo, wanted func(name string) bool) error {
	info, err := from.Stat()
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return copyFile(from, to, info)
	}
	if slices.ContainsFunc(skip, func(seen os.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil
	}
	skip = append(slices.Clip(skip), info)
	entries, err := from.ReadDir()
	err = cmp.Or(err, os.MkdirAll(to, 0o700), os.Chmod(to, info.Mode().Perm()&0o755|0o700))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if !wanted(name) || output.IsPartial(name) || !filepath.IsLocal(name) {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 && !mayFollow(from.Join(name)) {
			p.lose("the link %s, which leads to no file", from.Join(name))
			continue
		}
		if err := p.copyTree(from.Join(name), filepath.Join(to, name), skip, func(string) bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

// mayFollow reports whether a link leads to a file, or to a directory that Hadoop stages.
// In a container job.jar is such a link. Any other link to a directory may lead anywhere.
func mayFollow(link store.Place) bool {
	target, err := link.Stat()
	return err == nil && (!target.IsDir() || staged().MatchString(link.Base()))
}

func copyFile(from store.Place, to string, info os.FileInfo) error {
	if !info.Mode().IsRegular() {
		return nil
	}
	in, err := from.Open()
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()&0o700|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close())
}
