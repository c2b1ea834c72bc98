// Package load turns an INPUT into a run. It is the only place that looks for a job's files.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"splittool/internal/load/lookup"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/spark"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

// A Loader has what a user says about any INPUT, beside its name.
type Loader struct {
	Context  context.Context
	Stdin    io.Reader
	Logs     string   // where the logs are, if elsewhere
	Splits   string   // where the staging directory is, if elsewhere
	Alone    bool     // a split file does not stand for its partner too
	Options  []string // all of that as words, for the commands that are suggested
	Engine   run.Options
	Warn     func(text string)
	Progress func(label string, done, all int64)
	Again    func(operand string) shell.Command // the user's own command, for another operand

	usedStdin bool
}

// An Input is what lies where an operand points.
type Input struct {
	*Loader
	operand     string
	id          yarn.ID      // if the operand is one
	application string       // if it is an id that Spark may have
	place       *store.Place // if it is a path or a URL, or the event log of an id
	job         *staging.Job // the split files, the document or the one file that it stands for; nil if there is none

	left    lookup.Found // what else the job has left, once that has been looked for
	missing error        // why that has no history
}

// ID returns the id that an operand is. A file or directory of that name comes first.
func ID(operand string) (yarn.ID, bool) {
	id, ok := yarn.ParseID(operand)
	return id, ok && id.Cluster != "" && !exists(operand)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Open looks at what an operand points to.
func (l *Loader) Open(operand string) (in *Input, err error) {
	in = &Input{Loader: l, operand: operand}
	id, isID := ID(operand)
	if !exists(operand) {
		in.application = lookup.Application(operand)
	}
	switch {
	case operand == "-" && l.usedStdin:
		return nil, errors.New("standard input can be read only once")
	case operand == "-":
		l.usedStdin = true
		in.job, err = l.watched(staging.FromStream("standard input", l.Stdin))
	case isID || in.application != "":
		in.id = id
		err = in.openID()
	case tezID().MatchString(operand) && !exists(operand):
		return nil, errTez
	default:
		err = in.openPath()
	}
	return in, err
}

// openID looks for an event log, and then for what MapReduce leaves. An application's id does not tell its engine.
func (in *Input) openID() (err error) {
	var looked []string
	var unreachable error
	if in.application != "" {
		if in.place, looked, unreachable = lookup.EventLog(in.Context, in.application); in.place != nil {
			in.job, err = in.stagedAt(*in.place)
			return err
		}
	}
	in.missing = new(lookup.NotFoundError)
	if in.id.Cluster != "" {
		in.left, in.missing = lookup.Find(in.Context, in.id)
	}
	if notFound, ok := errors.AsType[*lookup.NotFoundError](in.missing); ok && in.application != "" {
		notFound.Application, notFound.Looked = in.application, append(looked, notFound.Looked...)
		in.missing = cmp.Or(unreachable, in.missing)
	}
	if in.left.Staging != nil {
		in.job, err = in.stagedAt(*in.left.Staging)
	}
	return err
}

func (in *Input) openPath() error {
	place, err := store.Locate(in.Context, in.operand)
	if err != nil {
		return err
	}
	in.place = &place
	in.job, err = in.stagedAt(place)
	switch {
	case !errors.Is(err, fs.ErrNotExist) || store.IsURL(in.operand):
		return err
	case !place.IsLocal() && place.DiskPath() == "":
		return fmt.Errorf("%s is not on the local disk, nor on the default file system: %w", in.operand, err)
	case looksLikeHadoops(in.operand):
		err = fmt.Errorf("%s: no such file on the local disk; Hadoop prints HDFS paths without their scheme", in.operand)
		return run.Hint(err, in.Again("hdfs://"+in.operand))
	}
	return err
}

func looksLikeHadoops(path string) bool {
	return strings.HasPrefix(path, "/user/") || strings.HasPrefix(path, "/tmp/hadoop-yarn/") ||
		strings.HasPrefix(path, "/") && (strings.Contains(path, "/.staging") || strings.Contains(path, "/job_"))
}

func (l *Loader) stagedAt(place store.Place) (*staging.Job, error) {
	return l.watched(staging.Find(place, l.Alone))
}

// watched gives a job the user's layouts, and a progress bar.
func (l *Loader) watched(j *staging.Job, err error) (*staging.Job, error) {
	if err != nil {
		return nil, err
	}
	j.MarkAsInput()
	j.Classes = l.Engine.Layouts
	j.Watch = func(f *staging.File, in io.Reader) io.Reader {
		if f != j.Files()[0] {
			return in
		}
		return l.Engine.Watch("reading", f.Size(), in)
	}
	return j, nil
}

var tezID = textfile.Pattern(`(?i)^\W*(?:dag_\d+_\d+_\d+|vertex_\d+(?:_\d+){3}|(?:task|attempt)_\d+(?:_\d+){4,5})\W*$`)

var errTez = errors.New("this is of Tez, whose histories and logs are not read. " +
	"To see what one task read, give cat the TezGroupedSplit{…} line from its log")

// An engine makes a run of an input, or returns errNotMine.
type engine func(*Input, run.Options) (*run.Run, error)

var errNotMine = errors.New("the input is of another engine")

// engines are asked in turn. The last takes any input, and says what is wrong with it.
var engines = []engine{(*Input).computed, (*Input).spark, (*Input).mapReduce}

// Run reads as much of the run as a command needs.
func (in *Input) Run(need run.Need) (r *run.Run, err error) {
	opts := in.Engine
	opts.Need, opts.Words = need, in.words()
	for _, read := range engines {
		if r, err = read(in, opts); err != errNotMine {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if r.Started && r.State == "" && !r.OnlyLogs && (in.id.Cluster != "" || in.application != "") {
		r.NowMS = time.Now().UnixMilli()
	}
	return in.complete(r), nil
}

// complete lets a run's stages open their input, and lets it read pasted words for a task.
// Any run reads Spark's, so that it can say that it has no such task.
func (l *Loader) complete(r *run.Run) *run.Run {
	files := records.Files{From: l.Engine.From, Progress: l.Progress}
	if r.SubmitMS > 0 {
		files.Submitted = time.UnixMilli(r.SubmitMS)
	}
	for _, s := range r.Stages {
		if s.Splits != nil {
			s.Files = files
		}
	}
	r.FindTask = func(words string) (*run.Stage, *run.Task, error) { return spark.FindTask(r, words) }
	return r
}

// Name returns the operand, fit for a message.
func (in *Input) Name() string {
	if in.job != nil {
		return in.job.Name
	}
	return cmp.Or(in.operand, in.id.Job())
}

// words give another command the same run. They are nil if it came from a pipe.
func (in *Input) words() run.Words {
	operand := in.operand
	if operand == "-" {
		return nil
	} else if in.application != "" && in.left.Histories == nil && in.left.Staging == nil {
		operand = in.application
	} else if in.id.Cluster != "" {
		operand = in.id.Job()
	}
	return append(run.Words{shell.Operand(operand)}, in.Options...)
}

// givenLogs returns the place of --logs, or nil.
func (l *Loader) givenLogs() (*store.Place, error) {
	if l.Logs == "" {
		return nil, nil
	}
	place, err := store.Locate(l.Context, l.Logs)
	if err == nil {
		_, err = place.Stat()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--logs: %s: no such file or directory", l.Logs)
	} else if err != nil {
		return nil, fmt.Errorf("--logs: %w", err)
	}
	return &place, nil
}
