// Package staging opens the split files of a staging directory.
package staging

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/output"
	"splittool/internal/store"
	"splittool/internal/textfile"
)

// In a YARN container the split files lie one level below job.xml, in this directory.
const containerDir = "jobSubmitDir"

// A folder that collects all of a job has its staging directory under this name, beside history and logs.
const collectedDir = "staging"

// A Job is what an operand stands for: one or both split files, or a JSON document.
type Job struct {
	Name        string       // the operand, fit for a message
	Dir         *store.Place // nil for a stream
	Split, Meta *File        // nil if absent
	Document    *File        // in place of the two
	Swapped     bool         // each file has the other's name; Split and Meta go by content
	Alone       bool         // the partner of a lone file is not to be missed

	SavedConf *store.Place // if set, it stands for job.xml

	Classes *format.Classes
	Watch   func(f *File, r io.Reader) io.Reader // if set, sees every pass over a split file
}

// Find finds the files that a place stands for. A directory that holds neither is a job
// without files. With alone, a file does not stand for its partner too.
func Find(place store.Place, alone bool) (*Job, error) {
	info, err := place.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return findIn(place, place.String())
	}
	name := place.Base()
	if name == conf.JobFile && !alone {
		return findIn(place.Dir(), place.String())
	}
	named := name == format.SplitFile || name == format.MetaFile
	if named && !alone && info.Mode().IsRegular() {
		if job, err := findIn(place.Dir(), place.String()); err != nil || job.Split != nil && job.Meta != nil {
			return job, err
		}
	}
	file, err := openFile(place, info)
	if err != nil {
		return nil, err
	}
	job := loneJob(file, name)
	if job.Alone = alone || !named || file.Place == nil; file.Place != nil {
		job.Dir = new(place.Dir())
	}
	return job, nil
}

// FromStream takes a stream, such as standard input, as a lone file.
func FromStream(name string, r io.Reader) (*Job, error) {
	file := &File{Name: name}
	if err := file.peek(r); err != nil {
		return nil, err
	}
	job := loneJob(file, name)
	job.Alone = true
	return job, nil
}

func findIn(dir store.Place, name string) (*Job, error) {
	job := &Job{Name: name, Dir: &dir}
	var err1, err2 error
	job.Split, err1 = FindFile(dir.Join(format.SplitFile))
	job.Meta, err2 = FindFile(dir.Join(format.MetaFile))
	switch err := cmp.Or(err1, err2); {
	case err != nil:
		return nil, err
	case job.Split == nil && job.Meta == nil:
		for _, below := range []string{containerDir, collectedDir} {
			if dir.Base() == below {
				continue
			}
			if info, err := dir.Join(below).Stat(); err != nil || !info.IsDir() {
				continue
			}
			if inner, err := findIn(dir.Join(below), name); err != nil || below == containerDir || len(inner.Files()) > 0 {
				return inner, err
			}
		}
	case (job.Split == nil || job.Split.kind() == format.MetaFile) &&
		(job.Meta == nil || job.Meta.kind() == format.SplitFile):
		job.Split, job.Meta, job.Swapped = job.Meta, job.Split, job.Split != nil && job.Meta != nil
	}
	return job, nil
}

func loneJob(file *File, name string) *Job {
	job := &Job{Name: file.Name}
	kind := file.kind()
	head, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(file.Head)))
	head = bytes.TrimSpace(head)
	// A server's error reply is JSON too, and is often saved under the name of the file it denied.
	isJSON := len(head) > 0 && (head[0] == '{' || head[0] == '[') && !bytes.Contains(head, []byte(`"RemoteException"`))
	switch {
	case kind == "" && (isJSON || strings.HasSuffix(name, ".json")):
		job.Document = file
	case kind == format.MetaFile || kind == "" && strings.Contains(name, "metainfo"):
		job.Meta = file
	default:
		job.Split = file
	}
	file.unknown = kind == "" && job.Document == nil
	return job
}

// Files returns those of the two split files that there are.
func (j *Job) Files() []*File {
	return slices.DeleteFunc([]*File{j.Split, j.Meta}, func(f *File) bool { return f == nil })
}

// MarkAsInput keeps output from replacing the job's files, their sidecars or their directory.
func (j *Job) MarkAsInput() {
	mark := func(file store.Place) {
		file.MarkAsInput()
		file.Dir().Join(crcfile.Name(file.Base())).MarkAsInput()
	}
	for _, f := range append(j.Files(), j.Document) {
		if f != nil && f.Place != nil {
			mark(*f.Place)
		}
	}
	if j.Dir != nil && !j.Alone {
		mark(j.Home().Join(conf.JobFile))
	}
	if j.Dir != nil && j.Document == nil {
		j.Dir.MarkAsInput()
	}
}

// HoldsJobs reports whether the job's directory is rather one above some jobs.
func (j *Job) HoldsJobs() bool {
	const looked = 20 // into, of the directories with other names
	entries, _ := j.Dir.ReadDir()
	for i, entry := range entries {
		if !entry.IsDir() {
			continue
		} else if strings.HasPrefix(entry.Name(), "job_") || entry.Name() == ".staging" {
			return true
		}
		for _, name := range []string{format.SplitFile, ".staging"} {
			if i >= looked || output.IsPartial(entry.Name()) {
				break
			} else if _, err := j.Dir.Join(entry.Name()).Join(name).Stat(); err == nil {
				return true
			}
		}
	}
	return false
}

// Open opens one of the job's files for a pass that Watch sees.
func (j *Job) Open(f *File) (io.ReadCloser, error) {
	r, err := f.Open()
	if err != nil || j.Watch == nil {
		return r, err
	}
	return struct {
		io.Reader
		io.Closer
	}{j.Watch(f, r), r}, nil
}

// Home returns the directory of job.xml and the jars, or nil if the job has none.
func (j *Job) Home() *store.Place {
	if j.Dir != nil && j.Dir.Base() == containerDir {
		return new(j.Dir.Dir())
	}
	return j.Dir
}

// ConfFile returns the job's job.xml, or nil if it has none.
func (j *Job) ConfFile() (*File, error) {
	if j.SavedConf != nil {
		return FindFile(*j.SavedConf)
	}
	if j.Dir == nil || j.Alone {
		return nil, nil
	}
	return FindFile(j.Home().Join(conf.JobFile))
}

// SubmittedAt returns when the splits were made. For a stream it is now.
func (j *Job) SubmittedAt() time.Time {
	if j.Split != nil && j.Split.Info != nil {
		return j.Split.Info.ModTime() // the client writes it right after it lists the input
	}
	return time.Now()
}

// Conf reads the job's job.xml. The result is nil if there is none.
// With a [*conf.Error] it has the settings that could be read.
func (j *Job) Conf() (*conf.Conf, error) {
	file, err := j.ConfFile()
	if file == nil {
		return nil, err
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return conf.Read(file.Name, r)
}
