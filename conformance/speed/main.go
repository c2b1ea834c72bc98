//go:build conformance && unix

// Speed times splittool beside its Java peer. The script conformance/bench builds both and runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"splittool/internal/jobgen"
)

const splittool = "target/splittool"

var (
	runs     = flag.Int("runs", 5, "runs of each command")
	huge     = flag.Bool("huge", false, "add 10,000,000 splits, and a job.split past 2 GiB")
	generate = flag.Int("generate", 0, "only write a job of this many splits, into the directory given")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); *runs < 1 {
		log.Fatal("-runs must be 1 or more")
	}
	if *generate > 0 {
		if err := errors.Join(os.MkdirAll(flag.Arg(0), 0o700), jobgen.WriteDir(flag.Arg(0), *generate)); err != nil {
			log.Fatal(err)
		}
		return
	}
	scratch, err := os.MkdirTemp("", "splittool-bench")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(scratch), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// A bench prints rows about one generated job. Its first error sticks.
type bench struct {
	scratch string // holds the job and all that is made of it
	job     string
	splits  int
	peer    cost // zero unless the peer ran
	err     error
}

func run(scratch string) error {
	type trial struct {
		splits int
		rows   func(*bench)
	}
	trials := []trial{{10, (*bench).small}, {100_000, (*bench).table}, {1_000_000, (*bench).large}}
	if *huge {
		trials = append(trials, trial{10_000_000, (*bench).streams}, trial{17_000_000, (*bench).streams})
	}
	fmt.Println("| Work | Splits | Time | Peak memory | Peer's time | Peer's memory | Times as fast |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, t := range trials {
		b := &bench{scratch: scratch, job: filepath.Join(scratch, "job"), splits: t.splits}
		if b.generate(); b.err == nil {
			t.rows(b)
		}
		if err := errors.Join(b.err, os.RemoveAll(scratch)); err != nil {
			return err
		}
	}
	return nil
}

// generate works in another process, because on Linux a child's peak memory starts from its parent's.
func (b *bench) generate() {
	if _, b.err = once(nil, os.Args[0], "-generate", fmt.Sprint(b.splits), b.job); b.err != nil {
		return
	}
	var info os.FileInfo
	if info, b.err = os.Stat(filepath.Join(b.job, "job.split")); b.err == nil {
		log.Printf("%d splits: job.split has %s", b.splits, humanize.IBytes(uint64(info.Size())))
	}
}

func (b *bench) small() {
	b.peer, b.err = timePeer(b.job, *runs)
	b.row("`dump`", "dump", b.job)
}

func (b *bench) table() {
	watch := &stopwatch{start: time.Now()}
	if _, b.err = once(watch, splittool, "dump", b.job); b.err == nil {
		b.row(fmt.Sprintf("`dump`, first rows after %.3f s", watch.first.Seconds()), "dump", b.job)
	}
}

func (b *bench) large() {
	b.peer, b.err = timePeer(b.job, *runs)
	b.streams()
	b.row("`check`", "check", b.job)
	b.row("`stats`", "stats", b.job)
}

// streams times the commands whose memory must not grow with the job.
func (b *bench) streams() {
	document := filepath.Join(b.scratch, "job.json")
	b.row("`dump --format jsonl`", "dump", "--format", "jsonl", b.job)
	b.row("`convert` to JSON", "convert", "--overwrite", b.job, "-o", document)
	b.row("`convert` from JSON", "convert", "--overwrite", document, "-o", filepath.Join(b.scratch, "rebuilt"))
}

func (b *bench) row(work string, args ...string) {
	if b.err != nil {
		return
	}
	var ours cost
	if ours, b.err = median(*runs, append([]string{splittool}, args...)...); b.err != nil {
		return
	}
	ratio := "-"
	if b.peer.wall > 0 {
		ratio = fmt.Sprintf("%.1f", b.peer.wall.Seconds()/ours.wall.Seconds())
	}
	fmt.Printf("| %s | %s | %s | %s | %s |\n", work, humanize.Comma(int64(b.splits)), ours.cells(), b.peer.cells(), ratio)
}
