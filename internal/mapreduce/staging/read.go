package staging

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"splittool/format"
	"splittool/internal/output"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// Read calls use with a reader of the job's splits. It returns what was odd about them, and then any damage.
func (j *Job) Read(how run.How, use func(format.Source) error) ([]run.Remark, error) {
	if err := j.readable(); err != nil {
		return nil, j.hint(err)
	}
	if how.Again {
		if err := cmp.Or(j.Split.Spool(false), j.Meta.Spool(false)); err != nil {
			return nil, err
		}
	}
	seen := &oddities{job: j, stale: verifyChecksums(j)}
	err := j.read(how, func(src format.Source) error {
		seen.Source = src
		err := use(seen)
		seen.finish()
		return err
	})
	if damage, ok := errors.AsType[*format.Error](err); ok && damage.Code == format.BadHeader && j.Meta == nil && j.Alone {
		damage.Expected = `"SPL" or "META-SPL", as a split file starts, or JSON`
	}
	if err == nil && j.Swapped {
		err = run.Invalidf("%s: %s and %s have each other's names", j.Name, format.SplitFile, format.MetaFile)
	}
	return seen.said.Remarks, j.hint(err)
}

// hint adds to an error the commands that tell more.
func (j *Job) hint(err error) error {
	damage, isDamage := errors.AsType[*format.Error](err)
	switch {
	case err == nil || j.Dir == nil:
	case len(j.Files()) == 0 && j.HoldsJobs():
		err = run.Hint(err, shell.Splittool("list", shell.Operand(j.Name)))
	case isDamage || j.Swapped:
		err = run.Hint(err, shell.Splittool("check", shell.Operand(j.Name)))
	}
	if isDamage && len(j.Files()) == 2 && !j.Alone && damage.File == j.Meta.Name {
		err = run.Hint(err, shell.Splittool("dump", shell.Operand(j.Split.Name), "--alone"))
	}
	return err
}

func (j *Job) readable() error {
	files := j.Files()
	if len(files) < 2 && !j.Alone {
		if left := output.Leftover(j.Dir); left != "" {
			return run.Invalidf("%s: a convert or repair into it was killed part-way; the files it moved aside are in %s", j.Name, left)
		}
	}
	switch {
	case len(files) == 0:
		return fmt.Errorf("%s holds neither %s nor %s", j.Name, format.SplitFile, format.MetaFile)
	case j.Dir == nil && len(files[0].Head) == 0:
		return run.Invalidf("%s is empty", j.Name)
	case j.OtherFile() != nil && OtherKind(files[0].Head) != "":
		return run.Invalidf("%s is not a split file, but %s", j.Name, OtherKind(files[0].Head))
	}
	return nil
}

func (j *Job) read(how run.How, use func(format.Source) error) error {
	opts := format.Options{Classes: j.Classes, Annotate: how.Form == run.Annotated}
	var split, meta io.Reader
	for _, f := range j.Files() {
		r, err := j.Open(f)
		if err != nil {
			return err
		}
		defer func() { _ = r.Close() }()
		if f == j.Split {
			split, opts.SplitName = r, f.Name
		} else {
			meta, opts.MetaName = r, f.Name
		}
	}
	src := format.NewReader(split, meta, opts)
	src.DecodeOnly(how.Only)
	if how.Form >= run.Exact || split == nil || meta == nil {
		return use(src)
	}
	splitAt, metaAt := &store.LazyFile{Place: j.Split.Place}, &store.LazyFile{Place: j.Meta.Place}
	defer splitAt.Close()
	defer metaAt.Close()
	return use(format.InAnyOrder(src, splitAt, metaAt, opts))
}
