package plan

import (
	"strconv"
	"strings"
)

// A Split is what planning needs of an input split.
type Split struct {
	Hosts []string // nil if unknown, empty if it has none
	Reads []string // "path:start+length" for each range, or whatever else identifies its input
}

func (s Split) preference() preference {
	if s.Hosts == nil {
		return preference{}
	}
	return prefer(s.Hosts)
}

// A phase stands in for the RDDs that a MapReduce stage does not have.
type phase struct{ name, starts, count string }

// ReducesKey is the property of job.xml that sets the number of reduce tasks.
const ReducesKey = "mapreduce.job.reduces"

// MapReduce plans a map for each split, and then the reduces that the value of [ReducesKey]
// asks for. That is "" if job.xml does not set it, and nil without a job.xml.
func MapReduce(splits []Split, reduces *string, opts Options) (*Plan, error) {
	if len(opts.Splits) > 0 {
		return nil, ErrSplitsUnused
	}
	maps := &stage{
		shuffle: unknown, numTasks: len(splits),
		phase: &phase{"map", "at the job's input", "one for each split"},
	}
	if opts.Tasks {
		for i, s := range splits {
			maps.tasks = append(maps.tasks, task{partition: i, preference: s.preference(), splits: s.Reads})
		}
	}
	j := &job{id: unknown, stages: []*stage{maps}}
	p := &Plan{title: "MapReduce", jobs: []*job{j}}
	if reduces == nil {
		p.Warnings = []string{"there is no job.xml, so whether a reduce stage follows is unknown"}
	} else if reduce, err := reduceStage(maps, *reduces, opts); err != nil {
		return nil, err
	} else if reduce.numTasks == 0 {
		maps.kind, p.caveat = result, ReducesKey+" is 0, so the maps write the job's output."
	} else {
		maps.kind, j.stages = shuffleMap, append(j.stages, reduce)
	}
	j.submitted = j.stages
	return p, nil
}

func reduceStage(maps *stage, setting string, opts Options) (*stage, error) {
	s := &stage{
		id: 1, kind: result, shuffle: unknown, parents: []*stage{maps}, numTasks: 1,
		phase: &phase{"reduce", "at the shuffle of the maps' output", "Hadoop's default, as job.xml does not set " + ReducesKey},
	}
	if setting = strings.TrimSpace(setting); setting != "" {
		base := 10
		digits, hex := strings.CutPrefix(strings.ToLower(setting), "0x") // as Hadoop's getInt allows
		if hex {
			base = 16
		}
		n, err := strconv.ParseInt(digits, base, 32)
		if err != nil || n < 0 {
			return nil, invalid("job.xml: %s is %q: expected a number of 0 or more", ReducesKey, setting)
		}
		s.numTasks, s.phase.count = int(n), "set by "+ReducesKey+" in job.xml"
	}
	if !opts.Tasks {
		return s, nil
	}
	if err := new(cost).list(s.numTasks); err != nil {
		return nil, err
	}
	for i := range s.numTasks {
		s.tasks = append(s.tasks, task{partition: i, preference: prefer(nil)})
	}
	return s, nil
}
