package plan

import (
	"bufio"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// In all of these, null stands for what is unknown or does not apply.
type (
	planJSON struct {
		Spark *string `json:"spark"`
		Jobs  []*job  `json:"jobs"`
	}
	jobJSON struct {
		ID     *int     `json:"id"`
		RDD    *int     `json:"rdd"`
		Order  []int    `json:"submission_order"`
		Stages []*stage `json:"stages"`
	}
	stageJSON struct {
		ID       int    `json:"id"`
		Kind     *kind  `json:"kind"`
		Shuffle  *int   `json:"shuffle_id"`
		RDD      *int   `json:"rdd"`
		RDDs     []int  `json:"rdds"`
		Parents  []int  `json:"parents"`
		NumTasks int    `json:"num_tasks"`
		Skipped  *bool  `json:"skipped"`
		Tasks    []task `json:"tasks"`
	}
	taskJSON struct {
		Partition *int      `json:"partition"`
		Hosts     *[]string `json:"hosts"`
		Source    *source   `json:"source"`
		Splits    []string  `json:"splits,omitempty"`
		RanOn     string    `json:"ran_on,omitempty"`
	}
)

// WriteJSON writes the plan as one JSON document.
func (p *Plan) WriteJSON(w io.Writer, style Style) error {
	// Each part is converted as its turn comes, so the plan is never held twice.
	views := json.JoinMarshalers(
		view((*job).asJSON), view((*stage).asJSON), view(func(t *task) taskJSON { return t.asJSON(style.Tasks) }))
	out := page{Writer: bufio.NewWriter(w)}
	err := json.MarshalWrite(out, planJSON{unless(p.version, ""), p.jobs},
		json.WithMarshalers(views), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	out.line("")
	return out.Flush()
}

func view[T, V any](convert func(T) V) *json.Marshalers {
	return json.MarshalToFunc(func(enc *jsontext.Encoder, v T) error { return json.MarshalEncode(enc, convert(v)) })
}

func (j *job) asJSON() jobJSON {
	return jobJSON{ID: unless(j.id, unknown), RDD: rddID(j.last), Order: stageIDs(j.submitted), Stages: j.stages}
}

func (s *stage) asJSON() stageJSON {
	v := stageJSON{
		ID: s.id, Kind: unless(s.kind, ""), Shuffle: unless(s.shuffle, unknown), RDD: rddID(s.last()),
		Parents: stageIDs(s.parents), NumTasks: s.numTasks, Tasks: s.tasks,
	}
	for _, r := range s.rdds {
		v.RDDs = append(v.RDDs, r.id)
	}
	slices.Sort(v.RDDs)
	if s.fate == runs || s.fate == skipped {
		v.Skipped = new(s.fate == skipped)
	}
	return v
}

func (t *task) asJSON(detailed bool) taskJSON {
	v := taskJSON{Partition: unless(t.partition, unknown), Source: unless(t.source, "")}
	if t.source == fromInput || t.source == anywhere {
		v.Hosts = &t.hosts
	}
	if detailed {
		v.Splits, v.RanOn = t.splits, t.ranOn
	}
	return v
}

// unless returns v, or nil if v is none.
func unless[T comparable](v, none T) *T {
	if v == none {
		return nil
	}
	return &v
}

func rddID(r *rdd) *int {
	if r == nil {
		return nil
	}
	return &r.id
}

func stageIDs(stages []*stage) []int {
	var ids []int
	for _, s := range stages {
		ids = append(ids, s.id)
	}
	return ids
}
