package diagnose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"splittool/internal/mapreduce/historytest"
)

type attempt = historytest.Attempt

const trace = "Error: java.lang.RuntimeException: wrapped\n\tat A.b(A.java:1)\nCaused by: java.io.IOException: " +
	"root\n\tat C.d(C.java:2)\n"

func failed(host string) attempt {
	return attempt{State: "FAILED", Host: host, Error: trace, Start: 5, Took: 10}
}

func succeeded(host string, took float64) attempt {
	return attempt{State: "SUCCEEDED", Host: host, Start: 20, Took: took, Records: 1_000_000}
}

// Each cause has a near miss, which must stay silent or give another cause.
func TestCauses(t *testing.T) {
	type job = historytest.Job
	set := func(j *job, index int, attempts ...attempt) { j.Maps[index].Attempts = attempts }
	resize := func(j *job, size int64, took float64) {
		for i := range j.Maps {
			j.Maps[i].Size, j.Maps[i].Attempts[0].Took = size, took
		}
	}
	empty := func(j *job, count int, took float64) {
		for i := range count {
			j.Maps[i].Attempts[0].Records, j.Maps[i].Attempts[0].Took = 0, took
		}
	}
	reduces := func(j *job, records int64) {
		for _, took := range []float64{60, 60, 900} {
			j.Reduces = append(j.Reduces, historytest.Task{Attempts: []attempt{succeeded("dn01", took)}})
		}
		j.Reduces[2].Attempts[0].Records = records
	}
	for _, c := range []struct {
		name   string
		change func(*job)
		want   string // codes with their tasks
		says   string
	}{
		{"healthy", func(*job) {}, "", ""},
		{"one split fails on every host", func(j *job) {
			j.State = "FAILED"
			set(j, 7, failed("dn01"), failed("dn02"), failed("dn03"), failed("dn00"))
			set(j, 8, attempt{State: "KILLED", Host: "dn00", Start: 5, Took: 30})
			set(j, 9, failed("dn01"), attempt{State: "KILLED", Host: "dn02", Start: 20, Took: 3})
		}, "failed-split[7]", "java.io.IOException: root"},
		{"a job that allows failed maps", func(j *job) { set(j, 7, failed("dn01"), failed("dn02")) },
			"failed-split[7]", "part-00007:0+134217728"},
		{"a single attempt", func(j *job) {
			j.State = "FAILED"
			set(j, 7, failed("dn01"))
		}, "failed-split[7]", "does not prove"},
		{"a retry that succeeds", func(j *job) { set(j, 7, failed("dn01"), succeeded("dn02", 60)) }, "", ""},
		{"every map fails alike", func(j *job) {
			j.State = "FAILED"
			for i := range j.Maps {
				set(j, i, failed("dn01"), failed("dn02"))
			}
		}, "job-failed[]", "not in one split"},
		{"every map fails, and the history has no end", func(j *job) {
			j.State = ""
			for i := range j.Maps {
				set(j, i, failed("dn01"), failed("dn02"))
			}
		}, "job-failed[]", "not in one split"},
		{"a reduce fails", func(j *job) {
			j.State = "FAILED"
			j.Reduces = []historytest.Task{{Attempts: []attempt{failed("dn01"), failed("dn02")}}}
		}, "job-failed[]", "r_000000"},
		{"killed", func(j *job) { j.State, j.Diagnostics = "KILLED", "Kill job received from etl" },
			"job-failed[]", "received from etl"},

		{"failures follow a host", func(j *job) {
			for _, i := range []int{1, 2, 3} {
				set(j, i, failed("sick"), succeeded("dn01", 60))
			}
		}, "bad-host[1 2 3]", "sick"},
		{"a map that only met the bad host", func(j *job) {
			j.State = "FAILED"
			for _, i := range []int{1, 2, 3} {
				set(j, i, failed("sick"), succeeded("dn01", 60))
			}
			set(j, 4, failed("sick"), failed("sick"))
		}, "job-failed[] bad-host[1 2 3]", ""},
		{"failures on all hosts", func(j *job) {
			for i := range 24 {
				set(j, i, failed(fmt.Sprintf("dn%02d", i%4)), succeeded(fmt.Sprintf("dn%02d", (i+1)%4), 60))
			}
		}, "", ""},

		{"slow for its size", func(j *job) { set(j, 5, succeeded("dn01", 600)) }, "slow-split[5]", "not ruled out"},
		{"slow on two hosts", func(j *job) {
			set(j, 5, attempt{State: "KILLED", Host: "dn02", Start: 90, Took: 500}, succeeded("dn01", 600))
		}, "slow-split[5]", "points to the input"},
		{"slow on one host, and quick on another", func(j *job) {
			set(j, 5, attempt{State: "KILLED", Host: "dn02", Start: 5, Took: 600}, succeeded("dn01", 60))
		}, "", ""},
		{"large", func(j *job) {
			j.Maps[5].Size *= 10
			set(j, 5, succeeded("dn01", 600))
		}, "large-split[5]", "GiB and 1,000,000 records, against 128 MiB"},
		{"large once it is unpacked", func(j *job) {
			j.Maps[5].Attempts[0].Took, j.Maps[5].Attempts[0].Records = 600, 9_000_000
		}, "large-split[5]", "9,000,000 records"},
		{"large, and slower still", func(j *job) {
			j.Maps[5].Size *= 2
			set(j, 5, succeeded("dn01", 1200))
		}, "slow-split[5]", ""},
		{"a map that never ends", func(j *job) {
			j.State = ""
			j.Maps[39].Attempts[0].Start = 3000
			set(j, 5, attempt{Host: "dn01", Start: 5})
		}, "slow-split[5]", "had not finished"},
		{"a gzip file that never ends", func(j *job) {
			j.State, j.Maps[5].Path, j.Maps[5].Size = "", "hdfs://nn1:8020/all.gz", 256<<20
			j.Maps[39].Attempts[0].Start = 3000
			set(j, 5, attempt{Host: "dn01", Start: 5})
		}, "large-split[5]", "256 MiB"},
		{"a gzip file of the usual size that never ends", func(j *job) {
			j.State, j.Maps[5].Path = "", "hdfs://nn1:8020/all.gz"
			j.Maps[39].Attempts[0].Start = 3000
			set(j, 5, attempt{Host: "dn01", Start: 5})
		}, "slow-split[5]", "compressed, unlike"},
		{"four times as long, but only by seconds", func(j *job) {
			resize(j, 128<<20, 3)
			set(j, 5, succeeded("dn01", 12))
		}, "", ""},
		{"full splits beside small ones", func(j *job) {
			for i := range 25 {
				j.Maps[i].Size, j.Maps[i].Attempts[0].Took, j.Maps[i].Attempts[0].Records = 70<<20, 20, 100_000
			}
		}, "", ""},

		{"a second attempt hangs until the job is killed", func(j *job) {
			j.State = "KILLED"
			set(j, 5, failed("dn01"), attempt{State: "KILLED", Host: "dn02", Start: 20, Took: 7200})
		}, "job-failed[] slow-split[5]", "had not finished after 2 h"},
		{"a second attempt is killed with the job", func(j *job) {
			j.State = "KILLED"
			set(j, 5, failed("dn01"), attempt{State: "KILLED", Host: "dn02", Start: 20, Took: 50})
		}, "job-failed[]", ""},
		{"a container that does not start", func(j *job) {
			j.State = "FAILED"
			launch := attempt{State: "FAILED", Host: "dn01", Error: "[2025-12-25 00:02:15.037]Exception from container-launch."}
			set(j, 7, launch, launch)
		}, "job-failed[]", "no split is to blame"},

		{"half the maps are empty", func(j *job) { empty(j, 20, 5) }, "empty-tasks[0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19]", "20 of 40"},
		{"a few maps are empty", func(j *job) { empty(j, 4, 5) }, "", ""},
		{"empty maps take as long as the others", func(j *job) { empty(j, 20, 50) }, "", ""},
		{"one map for 20 GiB", func(j *job) { j.Maps, j.Maps[0].Size = j.Maps[:1], 20<<30 }, "large-split[0]", "160 full splits"},
		{"one map for 300 MiB", func(j *job) { j.Maps, j.Maps[0].Size = j.Maps[:1], 300<<20 }, "", ""},
		{"a reduce gets most records", func(j *job) { reduces(j, 90_000_000) }, "skewed-shuffle[2]", "98% of them all"},
		{"a reduce is slow with its share", func(j *job) { reduces(j, 1_000_000) }, "", ""},

		{"many short maps", func(j *job) { resize(j, 2000, 4) }, "short-maps[]", "small files"},
		{"small input that takes long", func(j *job) { resize(j, 2000, 300) }, "", ""},
		{"few short maps", func(j *job) {
			j.Maps = j.Maps[:8]
			resize(j, 2000, 4)
		}, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := historytest.Healthy(40, 4)
			c.change(&j)
			var got []string
			var text string
			for _, cause := range historyOf(t, j.Write(t)).Causes {
				got = append(got, cause.Code+fmt.Sprint(cause.Tasks))
				text += cause.Message + " " + cause.Hadoop
			}
			if strings.Join(got, " ") != c.want || !strings.Contains(text, c.says) {
				t.Errorf("got %v: %s\nwant %s, saying %q", got, text, c.want, c.says)
			}
		})
	}
}

func TestManyFailedSplitsAreAllNamed(t *testing.T) {
	j := historytest.Healthy(40, 4)
	for i := range 12 {
		j.Maps[i].Attempts = []attempt{failed("dn01"), failed("dn02")}
	}
	var named []int
	for _, cause := range historyOf(t, j.Write(t)).Causes {
		named = append(named, cause.Tasks...)
	}
	if want := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}; !slices.Equal(named, want) {
		t.Errorf("got %v", named)
	}
}

func TestTextStaysTextAndSecretsAreHidden(t *testing.T) {
	const secret = "hunter2"
	nasty := "=cmd\x1b[31m\u202e jdbc:mysql://db/x?user=a&password=" + secret
	j := historytest.Healthy(4, 2)
	j.Name, j.State, j.Diagnostics = nasty, "FAILED", nasty
	j.Maps[1].Path = "s3a://key:" + secret + "@bucket/\x1b]0;x"
	j.Maps[1].Attempts = []attempt{{State: "FAILED", Host: "dn\x1b[1m", Error: nasty, Start: 1, Took: 1}}
	dir := j.Write(t)
	for _, args := range [][]string{{}, {"--task", "1"}, {"--json"}, {"--format", "csv"}, {"--width", "100"}} {
		out := run(t, append([]string{"history", dir}, args...)...)
		if strings.Contains(out, secret) || strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, ",=cmd") {
			t.Errorf("%v:\n%q", args, out)
		}
		if !strings.Contains(run(t, append([]string{"history", dir, "--show-secrets"}, args...)...), secret) {
			t.Errorf("%v: --show-secrets shows none", args)
		}
	}
}
