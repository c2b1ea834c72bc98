package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/store"
	"splittool/internal/yarn"
)

// maxUsers limits how many users' directories are tried for a job whose owner is not known.
const maxUsers = 2000

// Find looks for a job where the user's Hadoop configuration says that it would be. It contacts
// only the file systems that this configuration names, whatever the job's own files say.
//
// If there is no history, the error is a [*NotFoundError], or the one that kept it from looking.
func Find(ctx context.Context, id yarn.ID) (Found, error) {
	if id.Cluster == "" {
		return Found{}, errors.New("the id does not say which job it is of; give the whole id, or the job's")
	}
	if strings.HasPrefix(id.Cluster, "local") {
		return Found{}, fmt.Errorf("%s ran in local mode, which writes no history", id.Job())
	}
	s, err := newSearch(ctx, id)
	if err != nil {
		return Found{}, err
	}
	s.run()
	switch {
	case len(s.Histories) > 0:
		return s.Found, nil
	case s.err != nil:
		return s.Found, s.err
	}
	return s.Found, &NotFoundError{Job: id.Job(), Looked: s.Looked, staged: s.Staging != nil, maxAge: s.expiry()}
}

type search struct {
	Found
	ctx  context.Context
	site *conf.Conf
	id   yarn.ID

	systems map[string]system // by scheme and authority, so that each is opened once
	down    map[string]bool   // those that do not answer
	err     error             // why the first of those could not be used
}

func newSearch(ctx context.Context, id yarn.ID) (*search, error) {
	site, err := conf.Site()
	return &search{ctx: ctx, site: site, id: id, systems: map[string]system{}, down: map[string]bool{}}, err
}

type system struct {
	root store.Place
	err  error
}

func (s *search) run() {
	staging := s.setting(conf.KeyStagingRoot, conf.DefaultStagingRoot)
	// In the order in which the history moves, so that a move does not hide it.
	intermediate := s.setting("mapreduce.jobhistory.intermediate-done-dir", staging+"/history/done_intermediate")
	done := s.inIntermediate(intermediate)
	if !s.hasHistory(done) {
		done = s.inDone(s.setting("mapreduce.jobhistory.done-dir", staging+"/history/done"))
	}
	var owner, confPath string
	if histories := done.of(s.id.Job()); len(histories) > 0 {
		job := histories[0].head()
		owner, confPath = job.User, job.ConfPath
	}

	staged, stagedBy := s.inStaging(staging, owner, confPath)
	s.take(s.id.Job(), done, staged)
	s.findLogs(cmp.Or(owner, stagedBy))
}

// setting returns a property, or Hadoop's default for it.
func (s *search) setting(key, fallback string) string {
	if s.site.Has(key) {
		return strings.TrimSpace(s.site.Expand(strings.ReplaceAll(s.site.Get(key), "${user.name}", currentUser())))
	}
	return fallback
}

// locate resolves a directory of the configuration, as Hadoop does.
func (s *search) locate(dir string) (store.Place, bool) {
	// The site files may use the default of this property, which only Hadoop's jars hold.
	dir = strings.ReplaceAll(dir, "${yarn.app.mapreduce.am.staging-dir}", conf.DefaultStagingRoot)
	base := dir
	if !store.IsURL(dir) {
		base = s.setting("fs.defaultFS", "file:///")
		if !store.IsURL(base) { // the old form, HOST:PORT
			base = "hdfs://" + base
		}
	}
	name := hadoop.Unqualified(dir)
	if hadoop.Scheme(base) == "file" {
		return store.Local(name), true
	}
	if !path.IsAbs(name) {
		name = path.Join("/user", currentUser(), name)
	}

	url := hadoop.Scheme(base) + "://" + hadoop.Authority(base) + "/"
	opened, ok := s.systems[url]
	if !ok {
		opened.root, opened.err = store.Locate(s.ctx, url)
		s.systems[url] = opened
	}
	if opened.err != nil {
		s.Looked = append(s.Looked, dir+" (cannot be reached)")
		s.err = cmp.Or(s.err, opened.err)
		return store.Place{}, false
	}
	return opened.root.Join(name), true
}

// systemOf returns what precedes a place's path.
func systemOf(place store.Place) string { return strings.TrimSuffix(place.String(), place.Path()) }

// list reads a directory, unless its cluster has already failed to answer.
func (s *search) list(dir store.Place) (listing, error) {
	if s.down[systemOf(dir)] {
		return listing{}, store.ErrUnavailable
	}
	l, err := list(dir)
	if errors.Is(err, store.ErrUnavailable) || s.ctx.Err() != nil {
		s.down[systemOf(dir)] = true
		s.err = cmp.Or(s.err, err, s.ctx.Err())
	}
	return l, err
}

// looked notes a place, or a pattern of places, and why it could not be read.
func (s *search) looked(place store.Place, err error) {
	note := ""
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, fs.ErrPermission):
		note = deniedNote
	case errors.Is(err, store.ErrUnavailable):
		note = " (cannot be reached)"
	case errors.Is(err, errTooManyUsers):
		note = " (" + err.Error() + ")"
	default:
		note = " (cannot be read)"
	}
	s.Looked = append(s.Looked, place.String()+note)
}

var errTooManyUsers = fmt.Errorf("only the first %d users", maxUsers)

// worse returns the error that tells more: that something is missing tells least.
func worse(a, b error) error {
	if a == nil || errors.Is(a, fs.ErrNotExist) {
		return b
	}
	return a
}

// forUsers lists root/USER/below until one is wanted. If the owner is not known, it tries the
// current user and then all others.
func (s *search) forUsers(root store.Place, owner, below string, wanted func(listing) bool) (listing, string) {
	var found listing
	var problem error
	try := func(name string) bool {
		l, err := s.list(root.Join(name).Join(below))
		problem = worse(problem, err)
		if err != nil || !wanted(l) {
			return false
		}
		found = l
		s.looked(l.dir, nil)
		return true
	}
	if isName(owner) {
		if !try(owner) {
			s.looked(root.Join(owner).Join(below), problem)
		}
		return found, owner
	}

	me := currentUser()
	if isName(me) && try(me) {
		return found, me
	}
	users, err := s.list(root)
	problem = worse(problem, err)
	for i, name := range users.dirs {
		if i == maxUsers {
			problem = errTooManyUsers
			break
		}
		if name != me && try(name) {
			return found, name
		}
	}
	s.looked(root.Join("*").Join(below), problem)
	return listing{}, ""
}

// isName reports whether a text from a file can be one element of a path.
func isName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, `/\`)
}

func currentUser() string {
	if name := cmp.Or(os.Getenv("HADOOP_PROXY_USER"), os.Getenv("HADOOP_USER_NAME")); name != "" {
		return name
	}
	if me, err := user.Current(); err == nil {
		return me.Username
	}
	return os.Getenv("USER")
}

func (s *search) hasHistory(l listing) bool { return len(l.of(s.id.Job())) > 0 }

// inIntermediate looks where a history waits for the history server.
func (s *search) inIntermediate(dir string) listing {
	root, ok := s.locate(dir)
	if !ok {
		return listing{}
	}
	found, _ := s.forUsers(root, "", "", s.hasHistory)
	return found
}

// inDone looks in YEAR/MONTH/DAY/SERIAL. The serial number is the job's divided by 1000, so only
// the directories with the job's thousand are listed, and only for days since its cluster started.
func (s *search) inDone(dir string) listing {
	root, ok := s.locate(dir)
	if !ok {
		return listing{}
	}
	serial := fmt.Sprintf("%09d", s.id.Number)[:6]
	started, _ := strconv.ParseInt(s.id.Cluster, 10, 64)
	// The history server goes by its own time zone.
	earliest := time.UnixMilli(started).UTC().AddDate(0, 0, -1).Format("2006/01/02")

	var problem error
	var walk func(date string) listing
	walk = func(date string) listing {
		isDay := strings.Count(date, "/") == 2
		dir := root.Join(date)
		if isDay {
			dir = dir.Join(serial)
		}
		l, err := s.list(dir)
		problem = worse(problem, err)
		if isDay {
			return l
		}
		for _, name := range slices.Backward(l.dirs) { // most people ask about a recent job
			next := path.Join(date, name)
			if strings.Trim(name, "0123456789") != "" || next < earliest[:min(len(next), len(earliest))] {
				continue
			}
			if found := walk(next); s.hasHistory(found) {
				return found
			}
		}
		return listing{}
	}
	found := walk("")
	if s.hasHistory(found) {
		s.looked(found.dir, nil)
	} else {
		s.looked(root.Join("*/*/*").Join(serial), problem)
	}
	return found
}

// inStaging returns the staging directory and its owner. confPath is from the history, or "".
func (s *search) inStaging(dir, owner, confPath string) (listing, string) {
	root, ok := s.locate(dir)
	if !ok {
		return listing{}, ""
	}
	wanted := func(l listing) bool { return l.isStaging() || s.hasHistory(l) }
	below := path.Join(".staging", s.id.Job())
	found, owner := s.forUsers(root, owner, below, wanted)

	// A job can choose its own staging directory. It is followed only on the same file system.
	own := path.Dir(path.Clean(hadoop.Unqualified(confPath)))
	sameSystem := confPath == systemOf(root)+own+"/"+conf.JobFile || root.IsLocal() && hadoop.Scheme(confPath) == "file"
	if !wanted(found) && sameSystem && strings.HasSuffix(own, "/"+below) {
		place, ok := s.locate(cmp.Or(systemOf(root), "file://") + own)
		if ok && !slices.ContainsFunc(s.Looked, func(l string) bool { return strings.HasPrefix(l, place.String()) }) {
			var err error
			found, err = s.list(place)
			s.looked(place, err)
		}
	}
	if found.isStaging() {
		s.Staging = &found.dir
	}
	return found, owner
}
