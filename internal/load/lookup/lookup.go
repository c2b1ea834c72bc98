// Package lookup finds the files that a job leaves: its history, configuration, logs and staging
// directory.
package lookup

import (
	"cmp"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

// Found is what there is of one job. A nil place was not found.
type Found struct {
	Histories           []store.Place // one for each application master, oldest first
	Conf, Logs, Staging *store.Place
	Looked              []string // each place that was tried, with the reason if it could not be read
}

const deniedNote = " (permission denied)"

// MarkAsInput keeps output from replacing what was found, even the logs that are not read.
func (f Found) MarkAsInput() {
	for _, place := range f.Histories {
		place.MarkAsInput()
	}
	for _, place := range []*store.Place{f.Conf, f.Logs, f.Staging} {
		if place != nil {
			place.MarkAsInput()
		}
	}
	if f.Logs != nil && f.Logs.IsLocal() {
		_ = filepath.WalkDir(f.Logs.String()+"/", func(name string, _ fs.DirEntry, _ error) error {
			store.Local(name).MarkAsInput()
			return nil
		})
	}
}

// The name in a staging directory is JOB_MASTER.jhist; in a done directory it is JOB-DETAILS.jhist.
var namePattern = textfile.Pattern(`^(job_[a-z]*\d+_\d+)(?:_(\d{1,9})\.jhist$|[-.])`)

// finished is the master's number of a history whose name has none. It is the last master's.
const finished = math.MaxInt32

// A history is one .jhist file.
type history struct {
	store.Place
	job    string // "" if the name does not say
	master int
}

func newHistory(place store.Place, name string) history {
	h := history{Place: place, master: finished}
	if match := namePattern().FindStringSubmatch(name); match != nil {
		if id, ok := yarn.ParseID(match[1]); ok {
			h.job = id.Job()
		}
		if match[2] != "" {
			h.master, _ = strconv.Atoi(match[2])
		}
	}
	return h
}

// head reads the first events, which say whose job it is.
func (h history) head() *jhist.History {
	const enough = 256 << 10
	file, err := h.Open()
	if err != nil {
		return &jhist.History{}
	}
	defer func() { _ = file.Close() }()
	job, _ := jhist.Read(io.LimitReader(file, enough)) // whoever reads it all reports any damage
	return job
}

// A listing is the contents of one directory.
type listing struct {
	dir       store.Place
	names     map[string]bool
	dirs      []string // the directories in it, in order of name
	histories []history
}

func list(dir store.Place) (listing, error) {
	l := listing{dir: dir, names: map[string]bool{}}
	entries, err := dir.ReadDir()
	for _, entry := range entries {
		name := entry.Name()
		l.names[name] = true
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 {
			l.dirs = append(l.dirs, name)
		}
		if strings.HasSuffix(name, ".jhist") && !strings.HasPrefix(name, ".") && entry.Type()&^fs.ModeSymlink == 0 {
			l.histories = append(l.histories, newHistory(dir.Join(name), name))
		}
	}
	return l, err
}

func (l listing) of(job string) []history {
	return slices.DeleteFunc(slices.Clone(l.histories), func(h history) bool { return h.job != job })
}

// isStaging reports whether the directory has the files that a client stages.
func (l listing) isStaging() bool {
	return l.names["job.split"] || l.names["job.splitmetainfo"] || l.names[conf.JobFile]
}

// take sets the histories and the configuration of a job from the directories that hold them.
// Staging must be set first.
func (f *Found) take(job string, dirs ...listing) {
	var histories []history
	for _, dir := range dirs {
		histories = append(histories, dir.of(job)...)
	}
	slices.SortStableFunc(histories, func(a, b history) int { return cmp.Compare(a.master, b.master) })

	var confNames []string
	for i, h := range histories {
		confNames = append(confNames, strings.TrimSuffix(h.Base(), ".jhist")+"_conf.xml")
		// The finished history is a copy of the last master's.
		if i+1 < len(histories) && histories[i+1].master == finished && sameSize(h.Place, histories[i+1].Place) {
			continue
		}
		f.Histories = append(f.Histories, h.Place)
	}
	confNames = append(confNames, job+"_conf.xml")
	for _, name := range slices.Backward(confNames) {
		for _, dir := range dirs {
			if f.Conf == nil && dir.names[name] {
				f.Conf = new(dir.dir.Join(name))
			}
		}
	}
	if f.Conf == nil && f.Staging != nil {
		if _, err := f.Staging.Join(conf.JobFile).Stat(); err == nil {
			f.Conf = new(f.Staging.Join(conf.JobFile))
		}
	}
}

func sameSize(a, b store.Place) bool {
	first, err1 := a.Stat()
	second, err2 := b.Stat()
	return err1 == nil && err2 == nil && first.Size() == second.Size()
}
