package plan_test

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/internal/plan"
	"splittool/internal/view/graph"
)

// without returns the log of lines, less the nth event of each type that is named.
func without(lines []string, nth int, events ...string) string {
	kept := slices.Clone(lines)
	for _, event := range events {
		kept[lineOf(lines, event, nth)] = ""
	}
	return strings.Join(kept, "")
}

func TestLostEventsLeaveTheSameStages(t *testing.T) {
	lines := logLines("shuffle-reuse")
	want := recordOf(t, planOf(t, strings.Join(lines, "")))
	for event, warning := range map[string]string{
		"JobStart":       "the log has gaps: it lacks the start of job 0.",
		"JobEnd":         "it lacks the end of job 0.",
		"StageSubmitted": "it lacks the submission of stage 0.",
		"TaskStart":      "it lacks events of some tasks.",
	} {
		t.Run(event, func(t *testing.T) {
			p := planOf(t, without(lines, 0, event))
			same(t, want, recordOf(t, p))
			contains(t, fmt.Sprint(p.Warnings), warning)
			same(t, "", p.Jobs[0].Outcome)
		})
	}
	contains(t, textOf(t, planOf(t, without(lines, 0, "JobStart"))), "is inferred", "stage 0 of job 0 already wrote")
}

func TestStagesWithoutAnyJobAreShown(t *testing.T) {
	p := planOf(t, without(logLines("shuffle-reuse"), 1, "JobStart", "JobEnd"))
	same(t, (*int)(nil), recordOf(t, p).Jobs[1].ID)
	contains(t, textOf(t, p), "Job: unknown", "Stage 3 (shuffle map): 2 tasks, after stage 2", "Stage 4 (result)")
	contains(t, fmt.Sprint(p.Warnings), "the job of stages 3 and 4")

	var out strings.Builder
	same(t, nil, graph.DOT(&out, p, graph.Style{}))
	contains(t, out.String(), `j1s2 [label="Stage 2\l"`)
}

var stageOfEvent = regexp.MustCompile(`^{"Event":"SparkListener(?:Stage|Task)\w+",(?:"Stage Info":{)?"Stage ID":(\d+)`)

// Spark drops events in bursts. Whatever the burst, no stage that left an event may be missing,
// and no stage that ran may be called skipped.
func TestNoBurstOfLostEventsGivesAFalsePlan(t *testing.T) {
	bulk := regexp.MustCompile(`,"Accumulables":\[\{.*?\}\]|,"Task Executor Metrics".*\]\}|"Details":"[^"]*",`)
	for _, name := range []string{"shuffle-reuse", "df-groupby-aqe"} {
		ran := map[int]int{} // the job of each stage that ran
		for _, j := range parseRecord(t, fixture(name+"/expected.json")).Jobs {
			for _, id := range j.Order {
				ran[id] = *j.ID
			}
		}
		var lines []string
		for _, line := range logLines(name) {
			if stageOfEvent.MatchString(line) || strings.HasPrefix(line, `{"Event":"SparkListenerJob`) {
				lines = append(lines, bulk.ReplaceAllString(line, ""))
			}
		}
		lines = append(lines, `{"Event":"SparkListenerApplicationEnd"}`)
		for from := range len(lines) {
			for to := from + 1; to < len(lines); to++ {
				checkGappedLog(t, fmt.Sprint(name, " without ", from, to), slices.Concat(lines[:from], lines[to:]), ran)
			}
		}
	}
}

func checkGappedLog(t *testing.T, name string, lines []string, ran map[int]int) {
	p := planOf(t, strings.Join(lines, ""))
	shown := map[string]bool{}
	for _, j := range p.Jobs {
		for _, s := range j.Stages {
			_, didRun := ran[s.ID]
			if didRun && s.Fate == plan.Skipped || !didRun && s.Fate == plan.Runs {
				t.Errorf("%s: stage %d has the wrong fate %v", name, s.ID, s.Fate)
			}
			if didRun && j.ID != plan.Unknown && j.ID != ran[s.ID] && j.Caveat == "" {
				t.Errorf("%s: stage %d is put in job %d as a fact", name, s.ID, j.ID)
			}
			shown[strconv.Itoa(s.ID)] = s.Fate == plan.Runs
		}
	}
	for _, line := range lines {
		if m := stageOfEvent.FindStringSubmatch(line); m != nil && !shown[m[1]] {
			t.Errorf("%s: stage %s has an event, and is not shown as run", name, m[1])
		}
	}
	for _, writer := range writers {
		same(t, nil, writer(io.Discard, p, graph.Style{Tasks: true}))
	}
}
