package list

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/parallel"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/yarn"
)

// stagingDir holds one user's jobs, and lies in a directory named for that user.
const stagingDir = ".staging"

// A Filter selects jobs. The zero value selects them all.
type Filter struct {
	Users, IDs           []string
	OlderThan, NewerThan time.Duration
}

func (f Filter) hasUser(user string) bool { return f.Users == nil || slices.Contains(f.Users, user) }

func (f Filter) hasAge(age time.Duration) bool {
	return age >= f.OlderThan && (f.NewerThan == 0 || age < f.NewerThan)
}

// JobID returns the id of the job that an application, attempt, task or container belongs to.
func JobID(id string) (string, error) {
	parsed, ok := yarn.ParseID(id)
	if !ok || parsed.Cluster == "" {
		return "", fmt.Errorf("expected an id such as job_1766620800000_0002 or "+
			"application_1766620800000_0002, found %q", id)
	}
	return parsed.Job(), nil
}

// A candidate is a job's directory that has not been looked into yet. All of them are held, so it is small.
type candidate struct {
	*folder
	name     string // "" if the job is the folder itself
	modified time.Time
}

// A folder is what the jobs in one directory have in common.
type folder struct {
	place store.Place
	user  string // "" outside a .staging directory
}

func (c candidate) dir() store.Place {
	if c.name == "" {
		return c.place
	}
	return c.place.Join(c.name)
}

// A searchResult is what a search has found.
type searchResult struct {
	jobs   []candidate
	notes  []run.Finding
	others int // entries of a .staging directory that are not jobs
}

// find searches root, which is a job, a .staging directory, a user's directory, or the parent of
// any of those.
func (s *Survey) find(root store.Place) (searchResult, error) {
	info, err := root.Stat()
	if err != nil {
		return searchResult{}, err
	} else if !info.IsDir() {
		return searchResult{}, fmt.Errorf("%s is not a directory; give a %s directory or a staging root",
			root, stagingDir)
	}
	all, done, err := s.recognize(root, info)
	if done || err != nil {
		return all, err
	}
	entries, err := root.ReadDir()
	if err != nil {
		return searchResult{}, err
	}
	slices.SortStableFunc(entries, byID)
	err = parallel.InOrder(entries, s.Parallel, func(entry fs.DirEntry) (searchResult, error) {
		dir := root.Join(entry.Name())
		info, err := describe(dir, entry)
		var found searchResult
		if err == nil && info.IsDir() {
			found, _, err = s.recognize(dir, info)
		}
		if err != nil && !errors.Is(err, store.ErrUnavailable) {
			if s.hasUser(userOf(dir)) {
				found.notes = append(found.notes, noteOf(dir, err))
			}
			return found, nil
		}
		return found, err
	}, func(i int, found searchResult) error {
		all.jobs = append(all.jobs, found.jobs...)
		all.notes = append(all.notes, found.notes...)
		all.others += found.others
		s.Progress("searching", i+1, len(entries))
		return nil
	})
	return all, err
}

// recognize searches dir if it is a job, a .staging directory or a user's directory. Done is false
// if dir is none of them, or only looks like a job because of its files.
func (s *Survey) recognize(dir store.Place, info fs.FileInfo) (found searchResult, done bool, err error) {
	name := dir.Base()
	if name == stagingDir {
		found, err = s.searchStaging(dir, info)
		return found, true, err
	}
	if !isJobID(name) {
		below := dir.Join(stagingDir)
		if info, err := below.Stat(); err == nil && info.IsDir() {
			return s.recognize(below, info)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return searchResult{}, false, err
		}
		if copied, err := holdsJobFiles(dir); !copied {
			return searchResult{}, false, err
		}
	}
	user := ""
	if dir.Dir().Base() == stagingDir {
		user = userOf(dir.Dir().Dir())
	}
	s.consider(&found, candidate{&folder{dir, user}, "", info.ModTime()})
	return found, isJobID(name), nil
}

// holdsJobFiles recognizes a job that was copied under another name.
func holdsJobFiles(dir store.Place) (bool, error) {
	for _, name := range []string{format.SplitFile, format.MetaFile, conf.JobFile} {
		if _, err := dir.Join(name).Stat(); !errors.Is(err, fs.ErrNotExist) {
			return err == nil, err
		}
	}
	return false, nil
}

// searchStaging returns what it knows of the directory's owner even if it cannot list it.
func (s *Survey) searchStaging(dir store.Place, info fs.FileInfo) (found searchResult, err error) {
	user := userOf(dir.Dir())
	if user != "" && !s.hasUser(user) {
		return found, nil
	}
	entries, err := s.entries(dir)
	if note, wrong := checkOwner(dir, info, user); wrong && (s.IDs == nil || len(entries) > 0 || err != nil) {
		found.notes = append(found.notes, note)
	}
	if err != nil {
		return found, err
	}
	slices.SortStableFunc(entries, byID)
	in := &folder{dir, user}
	for _, entry := range entries {
		job := dir.Join(entry.Name())
		if !isJobID(entry.Name()) {
			found.others++
		} else if info, err := describe(job, entry); err != nil {
			found.notes = append(found.notes, noteOf(job, err))
		} else if !info.IsDir() {
			found.others++
		} else {
			s.consider(&found, candidate{in, entry.Name(), info.ModTime()})
		}
	}
	return found, nil
}

// entries lists a .staging directory. Jobs asked for by id are looked up, as it may hold a million.
func (s *Survey) entries(dir store.Place) ([]fs.DirEntry, error) {
	if s.IDs == nil {
		return dir.ReadDir()
	}
	var entries []fs.DirEntry
	for _, id := range slices.Compact(slices.Sorted(slices.Values(s.IDs))) {
		if info, err := dir.Join(id).Stat(); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

func (s *Survey) consider(found *searchResult, job candidate) {
	// A directory in S3 has no time, so its age is tested once its files have been listed.
	mayHaveAge := job.modified.IsZero() || s.hasAge(s.age(job.modified))
	if (s.IDs == nil || slices.Contains(s.IDs, job.dir().Base())) && mayHaveAge && (job.user == "" || s.hasUser(job.user)) {
		found.jobs = append(found.jobs, job)
	}
}

// describe follows a link, and otherwise uses what the listing said.
func describe(place store.Place, entry fs.DirEntry) (fs.FileInfo, error) {
	if entry.Type()&fs.ModeSymlink != 0 {
		return place.Stat()
	}
	return entry.Info()
}

// isJobID reports whether name has the form job_CLUSTER_NUMBER.
func isJobID(name string) bool {
	rest, ok := strings.CutPrefix(name, "job_")
	_, number, _ := strings.Cut(rest, "_")
	return ok && number != "" && strings.Trim(number, digits) == ""
}

const digits = "0123456789"

// byID orders by name, except that job 10000 comes after job 9999.
func byID(a, b fs.DirEntry) int {
	x, y := a.Name(), b.Name()
	return cmp.Or(strings.Compare(strings.TrimRight(x, digits), strings.TrimRight(y, digits)),
		cmp.Compare(len(x), len(y)), strings.Compare(x, y))
}
