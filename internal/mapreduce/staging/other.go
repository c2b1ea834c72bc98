package staging

import (
	"bytes"
	"cmp"
	"strings"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/run"
)

// OtherKind names a file that lies beside split files, and is often taken for one. It returns "" for any other.
func OtherKind(head []byte) string {
	switch {
	case jhist.Is(head):
		return "a job's history (.jhist), which splittool history reads"
	case bytes.Contains(head, []byte("<configuration")):
		return "a Hadoop configuration, such as job.xml or a history's _conf.xml"
	}
	return ""
}

// OtherFile returns the one file that the operand is, if that does not start as a split file does.
func (j *Job) OtherFile() *File {
	if files := j.Files(); len(files) == 1 && j.Alone && files[0].unknown {
		return files[0]
	}
	return nil
}

// Outcome says how the job went, if a history lies in its directory, and else returns "".
func (j *Job) Outcome() string {
	if j.Home() == nil || j.Alone {
		return ""
	}
	entries, _ := j.Home().ReadDir()
	last := "" // the names differ only in the number of the master
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".jhist") && name[0] != '.' && len(name) >= len(last) {
			last = name
		}
	}
	file, _, err := j.Home().Join(last).OpenRegular()
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	state, _ := jhist.Outcome(file)
	return cmp.Or(state, run.NoEnd)
}
