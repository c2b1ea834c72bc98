package repair_test

import (
	"fmt"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/mapreduce/staging/repair"
)

func TestCheckOffersOnlyRepairsThatWork(t *testing.T) {
	damage := map[string]func(dir, name string){
		"whole":   func(string, string) {},
		"missing": func(dir, name string) { jobtest.Remove(t, dir, name) },
		"empty":   func(dir, name string) { jobtest.Write(t, dir, name, "") },
		"cut":     func(dir, name string) { jobtest.Write(t, dir, name, jobtest.Read(t, dir, name)[:12]) },
		"zeros":   func(dir, name string) { jobtest.Write(t, dir, name, strings.Repeat("\x00", 200)) },
	}
	offers := 0
	for split := range damage {
		for meta := range damage {
			for _, config := range []string{"whole", "missing", "empty", "low limit"} {
				name := fmt.Sprintf("job.split %s, metainfo %s, job.xml %s", split, meta, config)
				settings := jobtest.Settings{}
				if config == "low limit" {
					settings[conf.KeyMetaLimit], config = "5", "whole"
				}
				dir := jobtest.Build(t, settings, jobtest.Cut(jobtest.File, "/a", 300, 100)...)
				damage[split](dir, format.SplitFile)
				damage[meta](dir, format.MetaFile)
				damage[config](dir, conf.JobFile)
				report, err := check.Run(jobtest.Open(t, dir), check.Options{})
				jobtest.Must(t, err)
				said := fmt.Sprint(report.Findings)
				if split == "empty" {
					jobtest.Says(t, name, said, "does not show why", "!never closed", "!stopped part-way")
				}
				if !strings.Contains(said, "splittool repair") {
					continue
				}
				offers++
				if _, err := repair.New(jobtest.Open(t, dir)); err != nil {
					t.Errorf("%s: check offers a repair, but %v", name, err)
				}
			}
		}
	}
	if offers < 8 {
		t.Errorf("only %d repairs were offered", offers)
	}
}
