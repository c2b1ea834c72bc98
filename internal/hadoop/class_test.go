package hadoop

import "testing"

func TestSplitClassException(t *testing.T) {
	const fragment = "apache.hadoop.mapreduce.lib.input.CombineFileS"
	for name, want := range map[string]string{
		NewFileSplit:                  "",
		"com.example.KafkaRangeSplit": "",
		"FileSplit":                   "",
		"org.apache.hadoop.mapred.TextInputFormat":        "java.lang.NullPointerException",
		"org.apache.hadoop.hive.ql.io.orc.OrcInputFormat": "java.lang.NullPointerException",
		fragment: "java.io.IOException: Split class " + fragment + " not found",
	} {
		if got := SplitClassException(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
