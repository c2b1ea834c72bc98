package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/job"
	"splittool/internal/output"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// inputFlags are those of every command that reads split files.
func inputFlags(own ...cli.Flag) []cli.Flag {
	return layoutFlags(append(own, boolFlag("alone", "read only the file named, not its partner beside it"))...)
}

func mapPathFlag() cli.Flag {
	return listFlag("map-path", "for `FROM=TO`, read input paths that start with FROM from TO")
}

// chosen returns the file systems that the user chose: those of the operands and of --map-path.
func (r *run) chosen() (*store.Chosen, error) {
	chosen, err := store.NewChosen(r.Context.Context)
	if err != nil {
		return nil, err
	}
	for _, operand := range append(r.Args().Slice(), r.String("splits"), r.String("like")) {
		chosen.Allow(operand)
	}
	for _, spec := range r.StringSlice("map-path") {
		from, to, ok := store.CutMapping(spec)
		if !ok {
			return nil, r.usage("--map-path: expected FROM=TO, such as hdfs://nn1:8020/data=./data, found %q", spec)
		}
		if err := chosen.Map(from, to); err != nil {
			return nil, fmt.Errorf("--map-path: %w", err)
		}
	}
	return chosen, nil
}

// find finds the files that an operand stands for.
func (r *run) find(operand string) (*job.Job, error) {
	if operand == "-" {
		if r.usedStdin {
			return nil, r.usage("standard input can be read only once")
		}
		r.usedStdin = true
		return r.prepared(job.FromStream("standard input", r.stdin))
	}
	if id, ok := idOf(operand); ok {
		return r.findByID(id)
	}
	place, err := store.Locate(r.Context.Context, operand)
	if err != nil {
		return nil, err
	}
	j, err := r.findAt(place)
	return j, r.hintHDFS(err, operand)
}

func (r *run) findAt(place store.Place) (*job.Job, error) {
	return r.prepared(job.Find(place, r.Bool("alone")))
}

// prepared gives a job the user's layouts, and a progress bar.
func (r *run) prepared(j *job.Job, err error) (*job.Job, error) {
	classes, layoutErr := r.classes()
	if err := cmp.Or(layoutErr, err); err != nil {
		return nil, err
	}
	j.Classes = classes
	j.MarkAsInput()
	j.Watch = func(f *job.File, in io.Reader) io.Reader {
		if f != j.Files()[0] {
			return in
		}
		return r.progress.watch("reading", f.Size(), in)
	}
	return j, nil
}

// open is find for the commands that want split files: a JSON document is built first.
func (r *run) open(operand string) (*job.Job, error) {
	j, err := r.find(operand)
	if err != nil || j.Document == nil {
		return j, err
	}
	dir, err := output.TempDir("")
	if err != nil {
		return nil, err
	}
	result, err := r.build(j, dir)
	if err != nil {
		return nil, err
	}
	built, err := job.Find(store.Local(dir), false)
	if err != nil {
		return nil, err
	}
	for _, file := range built.Files() {
		file.Name = j.Name + " (as " + file.Place.Base() + ")"
	}
	j.Split, j.Meta, j.Classes, j.Dir, j.Alone = built.Split, built.Meta, result.Classes, nil, true
	return j, nil
}

// build writes the files of a job's JSON document into dir.
func (r *run) build(j *job.Job, dir string) (convert.Result, error) {
	if err := j.Document.Spool(true); err != nil {
		return convert.Result{}, err
	}
	file, err := os.Open(j.Document.Place.String())
	if err != nil {
		return convert.Result{}, err
	}
	defer func() { _ = file.Close() }()
	// The document is read twice.
	result, err := convert.FromJSON(dir, struct {
		io.Reader
		io.Seeker
	}{r.progress.watch("building", 2*j.Document.Size(), file), file}, j.Classes)
	if is[*convert.Error](err) {
		err = fmt.Errorf("%s: %w", j.Name, err)
	}
	for _, warning := range result.Warnings {
		r.warn("%s: %s", j.Name, warning)
	}
	return result, err
}

// read calls use with a job's splits. It then warns of their oddities, and points damage at check.
func (r *run) read(j *job.Job, use func(format.Source) error) error {
	return r.readOnly(j, nil, use)
}

// readOnly is read for a use that needs the records of only some tasks.
func (r *run) readOnly(j *job.Job, wanted func(task int) bool, use func(format.Source) error) error {
	opts := job.ReadOptions{Annotate: r.format == "hex", KeepBytes: r.Command.Name == "convert", Only: wanted}
	remarks, err := j.Read(opts, use)
	return r.afterReading(j, remarks, err)
}

func (r *run) afterReading(j *job.Job, remarks []job.Remark, err error) error {
	r.progress.clear()
	if closedPipe(err) {
		return err
	}
	r.remark(remarks)
	switch {
	case err == nil || j.Dir == nil:
	case len(j.Files()) == 0 && j.HoldsJobs():
		err = hinted{err, shell.Splittool("list", shell.Operand(j.Name))}
	case is[*format.Error](err) || j.Swapped:
		err = hinted{err, shell.Splittool("check", shell.Operand(j.Name))}
	}
	return err
}

// hintHDFS catches a path that was copied from Hadoop's output, which leaves out the scheme.
func (r *run) hintHDFS(err error, operand string) error {
	looksLikeHadoops := strings.Contains(operand, "/.staging") || strings.Contains(operand, "/job_") ||
		strings.HasPrefix(operand, "/user/") || strings.HasPrefix(operand, "/tmp/hadoop-yarn/")
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(operand, "/") || !looksLikeHadoops {
		return err
	}
	err = fmt.Errorf("%s, on the local disk; Hadoop prints HDFS paths without their scheme", message(err))
	return hinted{err, shell.Splittool(r.Command.Name, "hdfs://"+operand)}
}
