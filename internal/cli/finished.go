package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"splittool/internal/hadoop"
	"splittool/internal/history"
	"splittool/internal/history/jhist"
	"splittool/internal/history/lookup"
	"splittool/internal/job"
	"splittool/internal/render"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// finishedFlags are those of the commands that take a job whose staging directory may be gone.
func finishedFlags() []cli.Flag {
	return []cli.Flag{
		logsFlag(),
		&cli.StringFlag{Name: "splits", Usage: "a finished job's staging directory is `DIR`"},
		mapPathFlag(),
	}
}

func logsFlag() cli.Flag {
	return &cli.StringFlag{Name: "logs", Usage: "a finished job's logs are at `PATH`: aggregated, or saved from yarn logs"}
}

func taskFlag() cli.Flag {
	return listFlag("task", "only `TASKS`: 7 or 3-9,100- or a task or attempt id")
}

// idOf returns the id that an operand is. A file or directory of that name comes first.
func idOf(operand string) (hadoop.ID, bool) {
	id, ok := hadoop.ParseID(operand)
	if !ok || id.Cluster == "" {
		return id, false
	}
	_, err := os.Stat(operand)
	return id, err != nil
}

// tasks returns the values of --task, or else the task that the operand names.
func (r *run) tasks() []string {
	if id, ok := idOf(r.Args().First()); ok && id.Type != 0 && !r.IsSet("task") {
		return r.Args().Slice()[:1]
	}
	return r.StringSlice("task")
}

func (r *run) addTasks(add func(spec string) error) error {
	for _, spec := range r.tasks() {
		if err := add(spec); err != nil && r.IsSet("task") {
			return r.usage("--task: %v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// lookUp finds what a finished job has left. With a [*lookup.NotFoundError], that may still be a staging directory.
func (r *run) lookUp(operand string) (found lookup.Found, err error) {
	if id, ok := idOf(operand); ok {
		return r.lookUpID(id)
	}
	if operand == "-" {
		j, err := r.find(operand)
		if err != nil {
			return found, err
		}
		return r.lookUpBeside(operand, j)
	}
	place, err := store.Locate(r.Context.Context, operand)
	if err == nil {
		found, err = lookup.Near(place)
	}
	return found, r.hintHDFS(err, operand)
}

// lookUpBeside is lookUp for an operand that was opened already. If that is a pipe, it cannot be opened again.
func (r *run) lookUpBeside(operand string, j *job.Job) (lookup.Found, error) {
	if j == nil || j.Dir != nil {
		return r.lookUp(operand)
	}
	file := cmp.Or(j.Split, j.Meta, j.Document)
	if !j.IsHistory() {
		return lookup.Found{}, &lookup.NotFoundError{Looked: []string{j.Name}}
	}
	if err := file.Spool(true); err != nil {
		return lookup.Found{}, err
	}
	return lookup.Found{Histories: []store.Place{*file.Place}}, nil
}

// lookUpID asks the cluster once for each job.
func (r *run) lookUpID(id hadoop.ID) (lookup.Found, error) {
	if r.lookedUp.job != id.Job() {
		r.lookedUp.job = id.Job()
		r.lookedUp.found, r.lookedUp.err = lookup.Find(r.Context.Context, id)
	}
	return r.lookedUp.found, r.lookedUp.err
}

// A lookedUp is the answer for one job's id.
type lookedUp struct {
	job   string
	found lookup.Found
	err   error
}

// openAny is open for the commands that can do with what a history and logs show of the splits.
func (r *run) openAny(operand string) (*job.Job, error) { return r.orFinished(operand, r.open) }

// orFinished gives what open finds or, if that is no split file, the job that a history tells of.
func (r *run) orFinished(operand string, open func(string) (*job.Job, error)) (*job.Job, error) {
	j, err := open(operand)
	gone := is[stagingGone](err)
	elsewhere := r.splitsElsewhere()
	if !gone && (err != nil || !elsewhere && !j.MayBeFinished()) {
		return j, err
	}
	found, err := r.lookUpBeside(operand, j)
	if is[*lookup.NotFoundError](err) && !gone && !elsewhere {
		return j, nil // reading it says what is missing
	}
	if err != nil {
		return nil, err
	}
	found.MarkAsInput()
	if staged, err := r.staged(found); !elsewhere && (err != nil || staged != nil) {
		return staged, err
	}
	h, damage := r.history(operand, found)
	if h == nil {
		return nil, damage
	}
	j, err = h.Recalled()
	if err == nil && j.Recalled != nil {
		r.say("note: ", "there are no split files. "+h.Evidence())
		j.Damage = damage
	} else if damage != nil {
		r.warn("%v", damage)
	}
	return j, err
}

// splitsElsewhere reports whether --splits names the staging directory. In plan that option means something else.
func (r *run) splitsElsewhere() bool { return r.IsSet("splits") && r.Command.Name != "plan" }

// staged returns the job in a staging directory that was found, or nil if there is none with a job.split.
func (r *run) staged(found lookup.Found) (*job.Job, error) {
	if found.Staging == nil {
		return nil, nil
	}
	j, err := r.findAt(*found.Staging)
	if err != nil || j.Split == nil {
		return nil, err
	}
	return j, nil
}

// stagingGone says that only the history of a job is left.
type stagingGone struct{ job string }

func (e stagingGone) Error() string {
	return "the staging directory of " + e.job + " is gone: Hadoop deletes it when the job ends, " +
		"unless mapreduce.task.files.preserve.failedtasks is true"
}

// findByID finds the staging directory of a job.
func (r *run) findByID(id hadoop.ID) (*job.Job, error) {
	found, err := r.lookUpID(id)
	switch {
	case found.Staging != nil:
		return r.findAt(*found.Staging)
	case err != nil:
		return nil, err
	}
	return nil, hinted{stagingGone{id.Job()}, shell.Splittool("history", id.Job())}
}

// history reads what was found of a finished job. With damage it gives what came before, and the error.
func (r *run) history(operand string, found lookup.Found) (*history.History, error) {
	opts := history.Options{Words: r.sameJob(operand), ShowSecrets: r.showSecrets, Watch: r.progress.watch}
	var err error
	if r.IsSet("logs") {
		found.Logs, err = r.existing(r.String("logs"))
		opts.ReadLogs = true
	}
	if err != nil {
		return nil, fmt.Errorf("--logs: %s", message(err))
	}
	found.MarkAsInput()
	if r.splitsElsewhere() {
		opts.Staged, err = r.open(r.String("splits"))
	} else {
		opts.Staged, err = r.staged(found)
	}
	if err != nil {
		return nil, err
	}
	opts.From, err = r.chosen()
	if err != nil {
		return nil, err
	}
	h, err := history.Read(found, opts)
	r.progress.clear()
	if h != nil {
		r.remark(h.Remarks)
	}
	if is[*jhist.Error](err) {
		err = invalid{err}
	}
	return h, err
}

func (r *run) existing(operand string) (*store.Place, error) {
	place, err := store.Locate(r.Context.Context, operand)
	if err == nil {
		_, err = place.Stat()
	}
	return &place, err
}

// sameJob returns the words that give another command the same job, or nil if it came from a pipe.
func (r *run) sameJob(operand string) render.JobWords {
	if operand == "-" {
		return nil
	}
	if id, ok := idOf(operand); ok {
		operand = id.Job()
	}
	words := []string{shell.Operand(operand)}
	for _, flag := range []string{"logs", "splits", "s3-endpoint"} {
		if r.IsSet(flag) {
			words = append(words, "--"+flag, r.String(flag))
		}
	}
	for _, flag := range []string{"map-path", "layout", "layout-file"} {
		for _, value := range r.StringSlice(flag) {
			words = append(words, "--"+flag, value)
		}
	}
	return words
}

func (r *run) sayWhereLooked(err *lookup.NotFoundError) {
	r.say("splittool: ", err.What()+". Looked in:")
	for _, place := range err.Looked {
		r.say("  ", place)
	}
	if advice := err.Advice(); advice != "" {
		r.say("", advice)
	}
}
