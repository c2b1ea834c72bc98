package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/staging"
	"splittool/internal/text"
)

// inputFlags are those of every command that reads split files.
func inputFlags(own ...cli.Flag) []cli.Flag {
	return layoutFlags(append(own, boolFlag("alone", "read only the file named, not its partner beside it"))...)
}

// find finds the files that an operand stands for.
func (r *run) find(operand string) (job *staging.Job, err error) {
	classes, err := r.classes()
	if err != nil {
		return nil, err
	}
	if operand == "-" {
		if r.usedStdin {
			return nil, r.usage("standard input can be read only once")
		}
		r.usedStdin = true
		job, err = staging.StreamJob("standard input", r.stdin)
	} else if place, locateErr := staging.Locate(r.Context.Context, operand); locateErr != nil {
		return nil, locateErr
	} else {
		job, err = staging.FindJob(place, r.Bool("alone"))
	}
	if err != nil {
		return nil, err
	}
	job.Classes = classes
	job.Watch = func(f *staging.File, in io.Reader) io.Reader {
		if f != job.Files()[0] {
			return in
		}
		return r.progress.watch("reading", f.Size(), in)
	}
	return job, nil
}

// open is find for the commands that want split files: a JSON document is built first.
func (r *run) open(operand string) (*staging.Job, error) {
	job, err := r.find(operand)
	if err != nil || job.Document == nil {
		return job, err
	}
	dir, err := staging.TempDir("")
	if err != nil {
		return nil, err
	}
	result, err := r.build(job, dir)
	if err != nil {
		return nil, err
	}
	built, err := staging.FindJob(staging.Local(dir), false)
	if err != nil {
		return nil, err
	}
	for _, file := range built.Files() {
		file.Name = job.Name + " (as " + file.Place.Base() + ")"
	}
	job.Split, job.Meta, job.Classes, job.Dir, job.Alone = built.Split, built.Meta, result.Classes, nil, true
	return job, nil
}

// build writes the files of a job's JSON document into dir.
func (r *run) build(job *staging.Job, dir string) (convert.Result, error) {
	if err := job.Document.Spool(true); err != nil {
		return convert.Result{}, err
	}
	file, err := os.Open(job.Document.Place.String())
	if err != nil {
		return convert.Result{}, err
	}
	defer func() { _ = file.Close() }()
	// The document is read twice.
	result, err := convert.FromJSON(dir, struct {
		io.Reader
		io.Seeker
	}{r.progress.watch("building", 2*job.Document.Size(), file), file}, job.Classes)
	if is[*convert.Error](err) {
		err = fmt.Errorf("%s: %w", job.Name, err)
	}
	for _, warning := range result.Warnings {
		r.warn("%s: %s", job.Name, warning)
	}
	return result, err
}

// read calls use with a job's splits. It then warns of their oddities, and points damage at check.
func (r *run) read(job *staging.Job, use func(format.Source) error) error {
	if len(job.Files()) < 2 && !job.Alone {
		if left := staging.Leftover(job.Dir); left != "" {
			return invalid{fmt.Errorf("%s: a convert or repair into it was killed part-way; the files it moved aside are in %s", job.Name, left)}
		}
	}
	if len(job.Files()) == 0 {
		err := fmt.Errorf("%s holds neither %s nor %s", job.Name, format.SplitFile, format.MetaFile)
		if job.HoldsJobs() {
			return hinted{err, "splittool list " + text.ShellWord(job.Name)}
		}
		return err
	} else if job.Dir == nil && len(job.Files()[0].Head) == 0 {
		return invalid{fmt.Errorf("%s is empty", job.Name)}
	}
	seen := &oddities{job: job, stale: verifyChecksums(job)}
	err := job.Read(r.format == "hex", func(src format.Source) error {
		seen.Source = src
		return use(seen)
	})
	if r.progress.clear(); closedPipe(err) {
		return err
	}
	seen.tell(r)
	if damage, ok := errors.AsType[*format.Error](err); ok && damage.Code == format.BadHeader && job.Meta == nil && job.Alone {
		damage.Expected = `"SPL" or "META-SPL", as a split file starts, or JSON`
	}
	if err == nil && job.Swapped {
		err = invalid{fmt.Errorf("%s: %s and %s have each other's names", job.Name, format.SplitFile, format.MetaFile)}
	}
	if job.Dir != nil && (is[*format.Error](err) || is[invalid](err)) {
		err = hinted{err, "splittool check " + text.ShellWord(job.Name)}
	}
	return err
}
