//go:build conformance && unix

package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"log"
	"path/filepath"
	"slices"
)

var peerClass = []string{"-cp", "target/peer.jar:target/lib/common/*:target/lib/hadoop-3.4.2/*", "conformance.Peer"}

// jvmFlags are all tried on each job, since the best for a short run are not the best for a long one.
var jvmFlags = [][]string{
	{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"},
	{"-XX:+UseSerialGC"},
	{"-XX:+UseSerialGC", "-Xms1g"},
	{"-XX:+UseParallelGC", "-Xms1g"},
}

// peers checks that the peer prints what splittool does, and returns its command under each set of flags.
func peers(job string) (commands [][]string, err error) {
	archive := filepath.Join(filepath.Dir(job), "peer.jsa")
	java := func(flags ...string) []string {
		return slices.Concat([]string{"java", "-Xlog:disable", "-XX:-UsePerfData"}, flags, peerClass, []string{job})
	}
	theirs, ours := sha256.New(), sha256.New()
	if _, err := once(theirs, java("-XX:ArchiveClassesAtExit="+archive)...); err != nil {
		return nil, err
	}
	if _, err := once(ours, splittool, "dump", "--format", "jsonl", job); err != nil {
		return nil, err
	}
	if !bytes.Equal(theirs.Sum(nil), ours.Sum(nil)) {
		return nil, errors.New("the peer and splittool print different rows for " + job)
	}
	for _, flags := range jvmFlags {
		commands = append(commands, java(append(flags, "-Xshare:on", "-XX:SharedArchiveFile="+archive)...))
	}
	return commands, nil
}

// fastest picks among the costs of the commands that peers gave. It is zero if there are none.
func fastest(costs []cost) cost {
	if len(costs) == 0 {
		return cost{}
	}
	best := slices.MinFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	log.Printf("the peer is fastest with %s", jvmFlags[slices.Index(costs, best)])
	return best
}
