package tasklog

import (
	"strings"
	"testing"
)

func scan(t *testing.T, prefix string, lines ...string) *Logs {
	t.Helper()
	l := new(Logs)
	if err := l.Scan(strings.NewReader(prefix + strings.Join(lines, "\n"+prefix) + "\n")); err != nil {
		t.Fatal(err)
	}
	return l
}

func TestATraceEndsAtTheNextMessage(t *testing.T) {
	const trace = "java.sql.SQLException: ERROR: no such table\n\tat a.B.c(B.java:1)"
	for _, prefix := range []string{"", "2026-01-02T03:04:05.123456789Z ", "[pod/a-exec-1/executor] 2026-01-02T03:04:05.123456789Z "} {
		for _, start := range []string{"26/01/02 03:04:05 ", "[worker-1] "} {
			l := scan(t, prefix, strings.Split(start+"ERROR Executor: Exception in task 1.0 in stage 0.0 (TID 1)\n"+trace+"\n"+
				start+"INFO HadoopRDD: Input split: file:/a:0+5", "\n")...)
			if got := l.Attempts[1].Error; got != trace || len(l.Sightings) != 1 {
				t.Errorf("after %q: the error is %q, with %d ranges", prefix+start, got, len(l.Sightings))
			}
		}
	}
}

func TestAnErrorDoesNotGiveThePartition(t *testing.T) {
	const reason = "java.io.IOException: no leader for topic a, partition 7"
	for _, where := range []string{", e1, executor 1)", ") (e1 executor 1)", ") on e1, executor 1"} {
		a := scan(t, "26/01/02 03:04:05 ",
			"INFO TaskSetManager: Starting task 0.0 in stage 1.0 (TID 4, e1, executor 1, partition 2, ANY, 7 bytes)",
			"WARN TaskSetManager: Lost task 0.0 in stage 1.0 (TID 4"+where+": "+reason).Attempts[4]
		if a.Partition != 2 || a.Error != reason {
			t.Errorf("partition %d, error %q", a.Partition, a.Error)
		}
	}
}

func TestOtherAttemptsOfTheApplicationArePassedOver(t *testing.T) {
	c := containers{&Logs{AppAttempt: 2}}
	for _, attempt := range []string{"01", "02"} {
		log := strings.NewReader("INFO HadoopRDD: Input split: file:/" + attempt + ":0+5\n")
		if err := c.Visit("container_e03_1798583569749_0001_"+attempt+"_000002", "stderr", log); err != nil {
			t.Fatal(err)
		}
	}
	if len(c.Sightings) != 1 || c.Sightings[0].Ranges[0].Path != "file:/02" {
		t.Errorf("found %v", c.Sightings)
	}
}
