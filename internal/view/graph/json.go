package graph

import (
	"io"
	"slices"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// In all of these, null stands for what is unknown or does not apply.
type (
	planJSON struct {
		Spark *string                  `json:"spark"`
		Jobs  render.JSONList[jobJSON] `json:"jobs"`
	}
	jobJSON struct {
		ID     *int                       `json:"id"`
		RDD    *int                       `json:"rdd"`
		Order  []int                      `json:"submission_order"`
		Stages render.JSONList[stageJSON] `json:"stages"`
	}
	stageJSON struct {
		ID       int                       `json:"id"`
		Kind     *plan.Kind                `json:"kind"`
		Shuffle  *int                      `json:"shuffle_id"`
		RDD      *int                      `json:"rdd"`
		RDDs     []int                     `json:"rdds"`
		Parents  *[]int                    `json:"parents"`
		NumTasks *int                      `json:"num_tasks"`
		Retries  []int                     `json:"retries,omitempty"`
		Skipped  *bool                     `json:"skipped"`
		Tasks    render.JSONList[taskJSON] `json:"tasks"`
	}
	taskJSON struct {
		Partition *int         `json:"partition"`
		Hosts     *[]string    `json:"hosts"`
		Source    *plan.Source `json:"source"`
		Splits    []string     `json:"splits,omitempty"`
		RanOn     string       `json:"ran_on,omitempty"`
	}
)

// JSON writes the plan as one JSON document.
func JSON(w io.Writer, p *plan.Plan, style Style) error {
	return render.WriteJSON(w, planJSON{render.NullIf(p.Version, ""), plan.Each(p.Jobs, style.job)})
}

func (style Style) job(j *plan.Job) jobJSON {
	return jobJSON{
		ID: render.NullIf(j.ID, plan.Unknown), RDD: rddID(j.Last), Order: stageIDs(j.Submitted),
		Stages: plan.Each(j.Stages, style.stage),
	}
}

func (style Style) stage(s *plan.Stage) stageJSON {
	v := stageJSON{
		ID: s.ID, Kind: render.NullIf(s.Kind, ""), Shuffle: render.NullIf(s.Shuffle, plan.Unknown), RDD: rddID(s.Last()),
		NumTasks: render.NullIf(s.NumTasks, plan.Unknown), Retries: s.Retries,
	}
	for _, r := range s.RDDs {
		v.RDDs = append(v.RDDs, r.ID)
	}
	slices.Sort(v.RDDs)
	if !s.Unlinked {
		v.Parents = new(stageIDs(s.Parents))
	}
	if s.Fate == plan.Runs || s.Fate == plan.Skipped {
		v.Skipped = new(s.Fate == plan.Skipped)
	}
	if s.Tasks != nil {
		v.Tasks = func(add func(taskJSON) error) error {
			return s.Tasks(func(t plan.Task) error { return add(style.task(t)) })
		}
	}
	return v
}

func (style Style) task(t plan.Task) taskJSON {
	v := taskJSON{Partition: render.NullIf(t.Partition, plan.Unknown), Source: render.NullIf(t.Source, "")}
	if t.Source == plan.FromInput || t.Source == plan.Anywhere {
		v.Hosts = new(t.Hosts)
	}
	if style.Tasks {
		v.Splits, v.RanOn = t.Splits, t.RanOn
	}
	return v
}

func rddID(r *plan.RDD) *int {
	if r == nil {
		return nil
	}
	return &r.ID
}

func stageIDs(stages []*plan.Stage) []int {
	var ids []int
	for _, s := range stages {
		ids = append(ids, s.ID)
	}
	return ids
}
