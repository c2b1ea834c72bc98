package list

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/run"
	"splittool/internal/store"
)

// A Row describes one job's directory.
type Row struct {
	ID         string    `json:"id"`
	User       string    `json:"user"`
	Name       string    `json:"name"`
	Modified   time.Time `json:"modified"` // of the directory: when a file last came or went
	AgeSeconds int64     `json:"age_seconds"`
	Size       int64     `json:"size"` // before replication
	Files      int64     `json:"files"`
	Splits     *int64    `json:"splits"` // nil if there is no split file to count them in
	Health     string    `json:"health"`
	Findings   []string  `json:"finding_codes"`     // the codes of check's errors and warnings, worst first
	Outcome    string    `json:"outcome,omitempty"` // how the job went, if its history is there
	Reason     Reason    `json:"reason"`
	Path       string    `json:"path"`
	problem    error     // that left the row incomplete
}

// A job's health is the worst that check finds in it.
const (
	healthOK         = "ok"
	healthError      = string(run.Error)
	healthUnreadable = "unreadable"
)

// inspect returns as much of a row as it could learn, even with an error.
func (s *Survey) inspect(found candidate) (Row, error) {
	dir := found.dir()
	entries, err := dir.ReadDir()
	modified := found.modified
	if modified.IsZero() {
		modified = cmp.Or(newest(entries), s.Now)
	}
	row := Row{
		ID: dir.Base(), User: found.user, Path: dir.String(), Health: healthUnreadable, Reason: Unknown,
		Modified: modified.UTC(), AgeSeconds: int64(s.age(modified) / time.Second),
	}
	if err == nil && s.hasAge(s.age(modified)) {
		err = s.fill(&row, dir, entries)
		if err == nil && row.Health == healthOK {
			return row, nil
		}
	}
	// A directory that is being removed looks damaged.
	if isGone(dir) {
		return row, errVanished
	}
	return row, err
}

// newest returns the time of the latest file. It stands in for that of a directory in S3, which has none.
func newest(entries []fs.DirEntry) (latest time.Time) {
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

func (s *Survey) fill(row *Row, dir store.Place, entries []fs.DirEntry) error {
	if err := row.measure(dir, entries); err != nil {
		return err
	}
	files, err := staging.Find(dir, false)
	if err != nil {
		return err
	}
	files.Classes = s.Classes
	report, err := check.Run(files, check.Options{SkipJars: true})
	if err != nil {
		return err
	}

	// A value is cut from the text of job.xml, so without a copy each waiting row would hold all of that.
	row.Name = strings.Clone(s.Screen.Text(report.Conf.Get(conf.KeyJobName))) // Hive and Sqoop name a job after its query
	if hasHistory(entries) {
		row.Outcome = files.Outcome()
	}
	row.User = cmp.Or(row.User, strings.Clone(report.Conf.Get(conf.KeyUser)))
	row.Reason = reasonFor(row, entries, report.Conf, s.age(row.Modified))
	if len(files.Files()) > 0 {
		row.Splits = new(int64(report.Splits))
	}
	row.Health = healthOK
	for _, finding := range report.Findings {
		if finding.Severity != run.Info {
			row.Health = string(report.Findings[0].Severity) // the worst comes first
			row.Findings = append(row.Findings, string(finding.Code))
		}
	}
	return nil
}

// measure adds up the files in dir and below it, without following links.
func (row *Row) measure(dir store.Place, entries []fs.DirEntry) error {
	for _, entry := range entries {
		var err error
		if entry.IsDir() {
			var below []fs.DirEntry
			if below, err = dir.Join(entry.Name()).ReadDir(); err == nil {
				err = row.measure(dir.Join(entry.Name()), below)
			}
		} else {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				row.Files, row.Size = row.Files+1, row.Size+info.Size()
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a running job's files come and go
			return err
		}
	}
	return nil
}
