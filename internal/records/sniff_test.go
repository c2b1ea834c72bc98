package records

import "testing"

func TestSniff(t *testing.T) {
	for head, want := range map[string]string{
		header:                                "SequenceFile",
		"PAR1\x15\x04\x15":                    "Parquet",
		"ORC\x0a\x00\x00\x11":                 "ORC",
		"Obj\x01\x04\x16avro.schema":          "Avro",
		"RCF\x01":                             "RCFile",
		"":                                    "",
		"SEQ,NAME\n1,a\n":                     "",
		"ORCHID,ROSE\n":                       "",
		"ORC\nPARQUET\n":                      "",
		"PAR1,PAR2\n":                         "",
		"Object\n":                            "",
		string(load(t, "two-members.gz")[:9]): "",

		"SEQ\x06\x2dorg.apache.hadoop.hive.ql.io.RCFile$KeyBuffer": "RCFile",
	} {
		if got := Sniff([]byte(head)); got != want {
			t.Errorf("Sniff(%q) = %q, want %q", head, got, want)
		}
	}
}
