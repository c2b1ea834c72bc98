package repair

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/sidecar"
	"splittool/internal/staging"
)

// Write writes the mended split files and job.xml into an empty directory, and checks them.
func (p *Plan) Write(dir string) error {
	err := create(dir, format.SplitFile, p.writeSplit)
	if err == nil && !p.Split.Header.SingleFile {
		err = create(dir, format.MetaFile, p.writeMeta)
	}
	if err == nil && p.conf != nil {
		err = p.writeConf(dir)
	}
	if err != nil {
		return err
	}
	return p.verify(dir)
}

func create(dir, name string, write func(io.Writer) error) error {
	file, err := sidecar.Create(dir, name)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func (p *Plan) splitHeader() []byte {
	if p.Split.Header.SingleFile {
		return format.AppendVLong([]byte("SPL\x00"), int64(len(p.splits)))
	}
	return []byte("SPL\x00\x00\x00\x01")
}

// writeSplit copies each record byte for byte, and each run of neighbours at once.
func (p *Plan) writeSplit(w io.Writer) error {
	source, err := os.Open(p.Job.Split.Place.String())
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	out := bufio.NewWriter(w)
	_, err = out.Write(p.splitHeader())
	for rest := p.splits; len(rest) > 0 && err == nil; {
		run := 1
		if rest[0].rewritten != nil {
			_, err = out.Write(rest[0].rewritten)
		} else {
			for run < len(rest) && rest[run].rewritten == nil && rest[run].record == rest[0].record+run {
				run++
			}
			start := p.Records[rest[0].record].Offset
			size := p.End(rest[run-1].record) - start
			_, err = io.CopyN(out, io.NewSectionReader(source, start, size), size)
		}
		rest = rest[run:]
	}
	return cmp.Or(err, out.Flush())
}

func (p *Plan) writeMeta(w io.Writer) error {
	out := format.NewWriter(nil, w, format.Header{Count: len(p.splits)}, format.Options{})
	for _, s := range p.splits {
		if err := out.Write(&format.Split{Offset: s.Offset, InputLength: s.InputLength, Locations: s.Locations}); err != nil {
			return err
		}
	}
	return out.Close()
}

func (p *Plan) writeConf(dir string) error {
	file, err := p.Job.ConfFile()
	if file == nil {
		return err
	}
	return create(dir, staging.ConfFile, func(w io.Writer) error {
		// It holds passwords, so it is no more open than it was.
		if err := os.Chmod(filepath.Join(dir, staging.ConfFile), file.Info.Mode().Perm()&0o644|0o600); err != nil {
			return err
		}
		if maps, ok := p.conf.Int(staging.KeyMaps); ok && maps != int64(len(p.splits)) {
			_, err := w.Write(p.conf.With(staging.KeyMaps, len(p.splits)))
			return err
		}
		return file.CopyTo(w)
	})
}

// CopyRest copies the job's other files into dir, passing over the directories in skip. If the job
// was named by one of its files, or lies in a container, only what Hadoop stages is its own.
func (p *Plan) CopyRest(dir string, skip ...string) error {
	home := p.Job.Home()
	if home == nil || p.Job.Alone {
		return nil
	}
	staged := regexp.MustCompile(`^\.?(job\.jar|libjars|files|archives|log4j|COMMIT_[A-Z]+|job_.*(\.jhist|_conf\.xml))(\.crc)?$`)
	whole := home == p.Job.Dir && home.String() == p.Job.Name
	c := copier{}
	for _, path := range append(skip, dir) {
		if info, err := os.Stat(path); err == nil {
			c.skip = append(c.skip, info)
		}
	}
	return c.tree(*home, dir, func(name string) bool {
		own := strings.TrimSuffix(strings.TrimPrefix(name, "."), ".crc")
		mended := own == format.SplitFile || own == format.MetaFile || own == staging.ConfFile
		return !mended && (whole || staged.MatchString(name))
	})
}

type copier struct {
	skip []os.FileInfo // directories not to enter: the output, and those that a link could lead back to
}

func (c copier) tree(from staging.Place, to string, wanted func(name string) bool) error {
	info, err := from.Stat()
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return copyFile(from, to, info)
	}
	if slices.ContainsFunc(c.skip, func(seen os.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil
	}
	c.skip = append(slices.Clip(c.skip), info)
	entries, err := from.ReadDir()
	if err = cmp.Or(err, os.MkdirAll(to, 0o700), os.Chmod(to, info.Mode().Perm()|0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); wanted(name) && !staging.IsPartial(name) && filepath.IsLocal(name) {
			if err := c.tree(from.Join(name), filepath.Join(to, name), func(string) bool { return true }); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(from staging.Place, to string, info os.FileInfo) error {
	if !info.Mode().IsRegular() {
		return nil
	}
	in, err := from.Open()
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close())
}
