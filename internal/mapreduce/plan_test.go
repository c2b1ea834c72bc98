package mapreduce

import (
	"fmt"
	"strings"
	"testing"

	"splittool/internal/conf"
	"splittool/internal/plan"
	"splittool/internal/view/graph"
)

func TestReduceCount(t *testing.T) {
	for setting, want := range map[string]string{
		"": "(reduce): 1 task,", "0": "1 stage,", " 010 ": "(reduce): 10 tasks", "0x10": "(reduce): 16 tasks",
		"-1": "expected a number", "many": "expected a number", "2000000000": "too large",
	} {
		config := conf.New()
		if setting != "" {
			config.Set("mapred.reduce.tasks", setting)
		}
		p, err := addReduces(&plan.Stage{Phase: &plan.Phase{Name: "map"}}, config, plan.Options{Tasks: true})
		var out strings.Builder
		if err == nil {
			err = graph.Text(&out, p, graph.Style{})
		}
		if got := fmt.Sprint(&out, err); !strings.Contains(got, want) {
			t.Errorf("%q: missing %q in:\n%s", setting, want, got)
		}
	}
}
