package eventlog

import (
	"reflect"
	"strings"
	"testing"

	"splittool/internal/spark/decode"
)

func TestSkimAgreesWithTheFullDecoder(t *testing.T) {
	const end = `{"Event":"SparkListenerTaskEnd","Stage ID":1,"Stage Attempt ID":2,"Task Type":"ResultTask",` +
		`"Task End Reason":{"Reason":"TaskKilled","Kill Reason":"a\nb"},"Task Info":{"Accumulables":LIST,"Task ID":3,` +
		`"Index":4,"Partition ID":-1,"Host":"h","Executor ID":"5","Launch Time":6,"Finish Time":7,"Speculative":true,` +
		`"Failed":true,"Killed":true},"Task Metrics":{"JVM GC Time":8,"Executor Run Time":9,"Disk Bytes Spilled":10,` +
		`"Memory Bytes Spilled":11,"Input Metrics":{"Records Read":12,"Bytes Read":13},"Shuffle Read Metrics":` +
		`{"Local Bytes Read":14,"Remote Bytes Read":15,"Total Records Read":16},"Shuffle Write Metrics":` +
		`{"Shuffle Bytes Written":17,"Shuffle Records Written":18},"Updated Blocks":[]},"Task Executor Metrics":{"a":1}}`
	for _, list := range []string{`[]`, `[{"ID":1}]`, `[{"Name":"]}"}]`, `[{"Name":"\"]"}]`, `[{"Value":[[1],[]]}]`} {
		line := []byte(strings.Replace(end, "LIST", list, 1))
		var got, want taskEvent
		err := decode.JSON(line, &want, 1)
		want.Task.Metrics = nil
		if !got.skim(line) || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with %s: got %+v, want %+v, %v", list, got, want, err)
		}
		for n := range line {
			if new(taskEvent).skim(line[:n]) {
				t.Errorf("took the cut line %s", line[:n])
			}
		}
	}
}
