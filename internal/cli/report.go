package cli

import (
	"cmp"
	"fmt"
	"io"

	"splittool/internal/history/lookup"
	"splittool/internal/job"
	"splittool/internal/report"
	"splittool/internal/shell"
	"splittool/internal/store"
)

func reportCommand() command {
	return command{
		name:     "report",
		summary:  "write one web page about a job, to look at or attach to a ticket",
		operands: "INPUT",
		about: "The page has the answers of check, stats and history, pictures of sizes, times and files, and a\n" +
			"table of tasks. It is one file that loads nothing. INPUT is a staging directory, a finished job,\n" +
			"or both. A damaged job gets a page about its damage, and exit status 1.",
		surplus: "the output goes after -o",
		examples: []string{
			"report job_1766620800000_0007 -o job.html",
			"report job.jhist --logs yarn-logs.txt --splits ./staging -o job.html",
		},
		flags: inputFlags(append(outputFlags("write the page to `FILE`"), finishedFlags()...)...),
		run:   runReport,
	}
}

func runReport(r *run) error {
	collectEagerly(50)
	out, err := r.output()
	if err != nil {
		return err
	}
	out.Public = !r.showSecrets
	if out.Path == "" && r.isTerminal {
		return r.usage("name a file for the page with -o, such as -o job.html")
	}
	subject, err := r.subject(r.Args().First())
	if err != nil {
		return err
	}
	var damage error
	write := func(w io.Writer) error {
		page, err := report.New(subject)
		r.progress.clear()
		if err != nil {
			return err
		}
		damage = page.Fault()
		return page.Write(w)
	}
	if out.Path == "" {
		err = write(r.out)
	} else if err = out.WriteFile(write); err == nil && (r.errWidth > 0 || damage != nil) {
		r.say("", "Wrote "+out.Path)
	}
	return cmp.Or(err, damage)
}

// subject gathers the split files and the history of a job, of which either may be missing.
func (r *run) subject(operand string) (s report.Subject, err error) {
	s = report.Subject{Words: r.sameJob(operand), ShowSecrets: r.showSecrets}
	s.Job, err = r.open(operand)
	if err != nil && !is[stagingGone](err) {
		return s, err
	}
	found, err := r.historyNear(operand, s.Job)
	switch {
	case err == nil:
		s.History, s.Damage = r.history(operand, found)
		if s.History == nil && (s.Job == nil || s.Job.MayBeFinished() || !is[invalid](s.Damage)) {
			return s, s.Damage
		}
	case s.Job == nil || !is[*lookup.NotFoundError](err) || r.IsSet("logs") || r.IsSet("splits"):
		return s, err
	case s.Job.MayBeFinished() && s.Job.HoldsJobs():
		return s, hinted{err, shell.Splittool("list", operand)}
	case s.Job.MayBeFinished():
		if config, _ := s.Job.ConfFile(); config == nil {
			return s, fmt.Errorf("%s holds no split files, job.xml or history", s.Job.Name)
		}
	}
	if s.History != nil && (s.History.Staged() != nil || s.Job == nil || s.Job.MayBeFinished()) {
		s.Job = s.History.Staged()
	}
	if s.Job == nil {
		return s, nil
	}
	s.Config, err = r.config(s.Job)
	if err == nil {
		s.Listing, err = r.listing(s.Job, s.Config)
	}
	return s, err
}

// historyNear looks for the history of a job whose operand may be one of its split files.
func (r *run) historyNear(operand string, j *job.Job) (lookup.Found, error) {
	_, isID := idOf(operand)
	switch {
	case isID || j.MayBeFinished():
		return r.lookUpBeside(operand, j)
	case j.Alone || j.Dir == nil:
		return lookup.Found{}, &lookup.NotFoundError{Looked: []string{j.Name}}
	}
	if place, err := store.Locate(r.Context.Context, operand); err == nil {
		if info, err := place.Stat(); err == nil && info.IsDir() {
			return lookup.Near(place)
		}
	}
	return lookup.Near(*j.Home())
}
