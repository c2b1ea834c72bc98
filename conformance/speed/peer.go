//go:build conformance && unix

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"log"
	"path/filepath"
	"slices"
)

var peerClass = []string{"-cp", "target/peer.jar:target/lib/common/*:target/lib/hadoop-3.4.2/*", "conformance.Peer"}

// jvmFlags are tried in turn on each job, since the best for a short run are not the best for a long one.
var jvmFlags = [][]string{
	{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"},
	{"-XX:+UseSerialGC"},
	{"-XX:+UseSerialGC", "-Xms1g"},
	{"-XX:+UseParallelGC", "-Xms1g"},
}

// timePeer checks that the peer prints what splittool does, and returns its cost under its best flags.
func timePeer(job string, runs int) (best cost, err error) {
	archive := filepath.Join(filepath.Dir(job), "peer.jsa")
	java := func(flags ...string) []string {
		return slices.Concat([]string{"java", "-Xlog:disable", "-XX:-UsePerfData"}, flags, peerClass, []string{job})
	}
	theirs, ours := sha256.New(), sha256.New()
	if _, err := once(theirs, java("-XX:ArchiveClassesAtExit="+archive)...); err != nil {
		return best, err
	}
	if _, err := once(ours, splittool, "dump", "--format", "jsonl", job); err != nil {
		return best, err
	}
	if !bytes.Equal(theirs.Sum(nil), ours.Sum(nil)) {
		return best, errors.New("the peer and splittool print different rows for " + job)
	}

	var bestFlags []string
	for _, flags := range jvmFlags {
		c, err := median(runs, java(append(flags, "-Xshare:on", "-XX:SharedArchiveFile="+archive)...)...)
		if err != nil {
			return best, err
		}
		if bestFlags == nil || c.wall < best.wall {
			best, bestFlags = c, flags
		}
	}
	log.Printf("the peer is fastest with %s", bestFlags)
	return best, nil
}
