package lookup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"splittool/internal/render"
	"splittool/internal/store"
	"splittool/internal/yarn"
)

// Near finds a job's files from a place that the user gave: a history file, a directory that holds
// one (staging or done), or a folder with history/, staging/ and logs/ below it. It never looks
// above the directory.
//
// If there is no history, the error is a [*NotFoundError].
func Near(place store.Place) (Found, error) {
	info, err := place.Stat()
	if err != nil {
		return Found{}, err
	}
	if info.IsDir() {
		return inDirectory(place)
	}
	alone := Found{Histories: []store.Place{place}, Looked: []string{place.String()}}
	if !info.Mode().IsRegular() { // a pipe can be read only once
		return alone, nil
	}
	return besideFile(place, alone), nil
}

// besideFile adds to a history file what its directory has of the same job.
func besideFile(place store.Place, alone Found) Found {
	given := newHistory(place, place.Base())
	if given.job == "" {
		given.job = given.head().ID
	}
	dir, err := list(place.Dir())
	if err != nil || given.job == "" {
		return alone
	}
	found := Found{Looked: []string{dir.dir.String()}}
	others := slices.ContainsFunc(dir.histories, func(h history) bool { return h.job != "" && h.job != given.job })
	// A file with its name from the done directory was put here by hand, perhaps beside another job.
	if dir.isStaging() && !others && mayBelong(dir.dir, given.job) {
		found.Staging = &dir.dir
	}
	// The file that the user named stands in for its own master, and for any finished copy.
	dir.histories = slices.DeleteFunc(dir.histories, func(h history) bool {
		return h.master == given.master || h.master == finished
	})
	dir.histories = append(dir.histories, given)
	found.take(given.job, dir)
	return found
}

// mayBelong reports whether a directory is not named for another job.
func mayBelong(dir store.Place, job string) bool {
	id, ok := yarn.ParseID(dir.Base())
	return !ok || id.Job() == job
}

func inDirectory(place store.Place) (Found, error) {
	top, err := list(place)
	if err != nil {
		return Found{}, err
	}
	found := Found{Looked: []string{place.String()}}
	dirs := []listing{top}
	for _, name := range []string{"staging", "history"} {
		if !top.names[name] || !place.Join(name).IsDir() {
			continue
		}
		below, err := list(place.Join(name))
		if err != nil {
			return Found{}, err
		}
		dirs = append(dirs, below)
		found.Looked = append(found.Looked, below.dir.String())
	}
	if top.names["logs"] {
		found.Logs = new(place.Join("logs"))
	}

	jobs := identify(dirs)
	if len(jobs) > 1 {
		return Found{}, fmt.Errorf("%s holds the histories of %d jobs: %s. Give the .jhist file of one",
			place, len(jobs), render.Some(jobs[:min(len(jobs), 10)], len(jobs)))
	}
	for _, dir := range dirs {
		if found.Staging == nil && dir.isStaging() && (len(jobs) == 0 || mayBelong(dir.dir, jobs[0])) {
			found.Staging = &dir.dir
		}
	}
	if len(jobs) == 0 {
		// Only a directory that Hadoop has named shows that a job was submitted.
		_, named := yarn.ParseID(place.Base())
		return found, &NotFoundError{Looked: found.Looked, staged: named && found.Staging != nil}
	}
	found.take(jobs[0], dirs...)
	return found, nil
}

// identify returns the jobs that have histories in dirs. It reads the id from a file that was
// renamed, and knows one that has no id by its name.
func identify(dirs []listing) []string {
	jobs := map[string]bool{}
	for _, dir := range dirs {
		for i := range dir.histories {
			h := &dir.histories[i]
			if h.job == "" {
				h.job = cmp.Or(h.head().ID, h.Base())
			}
			jobs[h.job] = true
		}
	}
	return slices.Sorted(maps.Keys(jobs))
}
