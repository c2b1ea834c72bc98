//go:build conformance && unix

package main

// A suite is some work on inputs of one size, beside one peer. In a command line, $NAME is the path
// of an input (see makers), $out is a place for output, and $size is the size.
type suite struct {
	size      int
	unit      string
	fixedSize bool // -scale does not apply
	peer      *peer
	rows      []row
}

type row struct {
	id, label string
	args      string
	status    int // the exit status that it must have
	goal      goal
}

// A goal holds at scale 1. A zero sets none.
type goal struct {
	timesPeer, timesBase float64
	mib                  int64
}

var dumpPeer = &peer{name: "Java", class: "conformance.Peer", args: "$job", sameAs: "dump --format jsonl $job"}

var suites = []suite{
	{size: 10, unit: "split", fixedSize: true, peer: dumpPeer, rows: []row{
		{id: "small", label: "`dump`", args: "dump $job", goal: goal{timesPeer: 30}},
	}},
	{size: 1_000_000, unit: "split", peer: dumpPeer, rows: []row{
		{
			id: "jsonl", label: "`dump --format jsonl`", args: "dump --format jsonl $job",
			goal: goal{timesPeer: 15, timesBase: 1.4, mib: 32},
		},
		{id: "table", label: "`dump`", args: "dump $job", goal: goal{timesPeer: 4, mib: 48}},
		{id: "hex", label: "`dump --format hex`", args: "dump --format hex $job", goal: goal{timesPeer: 1, mib: 48}},
		{id: "task", label: "`dump --task`, the last", args: "dump --task $last $job"},
		{
			id: "to-json", label: "`convert` to JSON", args: "convert $job --overwrite -o $out.json",
			goal: goal{timesPeer: 6, mib: 48},
		},
		{
			id: "from-json", label: "`convert` from JSON", args: "convert $document --overwrite -o $out",
			goal: goal{timesPeer: 3, mib: 48},
		},
		{id: "check", label: "`check`", args: "check $job", goal: goal{timesPeer: 7, mib: 100}},
		{id: "stats", label: "`stats`", args: "stats $job", goal: goal{timesPeer: 5, mib: 64}},
		{id: "report", label: "`report`", args: "report $job --overwrite -o $out.html"},
		{id: "repair", label: "`repair`", args: "repair $damaged --overwrite -o $out-repaired", goal: goal{mib: 200}},
		{id: "diff", label: "`diff`, like jobs", args: "diff $job $job", goal: goal{timesPeer: 2, mib: 250}},
		{
			id: "diff-json", label: "`diff --json`, no file in common", args: "diff --json $monday $tuesday",
			status: 1, goal: goal{mib: 250},
		},
		{
			id: "like", label: "`split --like --maps 1000`", args: "split --like $job --maps 1000",
			goal: goal{timesPeer: 1, mib: 300},
		},
		{id: "plan", label: "`plan --tasks`", args: "plan --tasks $job", goal: goal{mib: 100}},
	}},
	{size: 100_000, unit: "path", fixedSize: true, rows: []row{ // ten times as many are over the limit of a record
		{id: "combined", label: "`dump`, one combined split", args: "dump $combined"},
	}},
	{size: 20_000, unit: "job", rows: []row{
		{id: "list", label: "`list --json`", args: "list --json $staging"},
	}},
	{size: 100_000, unit: "file", peer: &peer{name: "`find`", args: "find $tree -size +0"}, rows: []row{
		{id: "split", label: "`split`", args: "split --recursive $tree", goal: goal{timesPeer: 0.2, mib: 200}},
	}},
	{
		size: 1_000_000_000, unit: "byte",
		peer: &peer{name: "`LineRecordReader`", class: "conformance.LinePeer", args: "$text", sameAs: catText},
		rows: []row{{id: "cat", label: "`cat`", args: catText, goal: goal{timesPeer: 8, mib: 64}}},
	},
	{size: 1_000_000_000, unit: "byte", peer: &peer{name: "`awk`", args: "awk -F, NF!=7 $csv"}, rows: []row{
		{id: "blame", label: "`blame` of CSV", args: "blame $csv", goal: goal{timesPeer: 1, mib: 100}},
	}},
	{size: 4_000_000, unit: "row", peer: &peer{name: "DuckDB", args: "$parquet", wrap: duckDBToJSON}, rows: []row{
		{id: "parquet", label: "`cat` of Parquet", args: "cat $parquet", goal: goal{timesPeer: 1, mib: 300}},
	}},
	{
		size: 100_000, unit: "task",
		peer: &peer{name: "`JobHistoryParser`", class: "splittool.yarn.Peer", args: "$history/" + historyFile},
		rows: []row{{id: "history", label: "`history`", args: "history $history", goal: goal{timesPeer: 5, mib: 300}}},
	},
	{
		size: 100_000, unit: "task",
		peer: &peer{name: "`ReplayListenerBus`", class: "splittool.spark.Peer", args: "$events $size"},
		rows: []row{{id: "spark", label: "`history` of Spark", args: "history $events", goal: goal{timesPeer: 10, mib: 150}}},
	},
	{size: 1_000_000_000, unit: "byte", rows: []row{
		{id: "logs", label: "`history --logs`", args: "history $logs --logs $logs/yarn.log"},
	}},
}

const catText = "cat $text:0+$size"

func rowIDs() (ids []string) {
	for _, s := range suites {
		for _, r := range s.rows {
			ids = append(ids, r.id)
		}
	}
	return ids
}
