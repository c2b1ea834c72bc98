//go:build conformance && unix

package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"log"
	"path/filepath"
	"slices"
	"strings"
)

// A peer is what one would run instead of splittool.
type peer struct {
	name   string
	class  string // in Java; without it, args is the whole command
	args   string
	sameAs string // the arguments with which splittool must print the same bytes, if any

	wrap func(args []string) []string // makes the whole command of args, for one that has spaces in a word
}

// jvmFlags are all tried on each input, since the best for a short run are not the best for a long one.
var jvmFlags = [][]string{
	{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"},
	{"-XX:+UseSerialGC"},
	{"-XX:+UseSerialGC", "-Xms1g"},
	{"-XX:+UseParallelGC", "-Xms1g"},
}

func java(flags []string, class string, args ...string) []string {
	classPath := fmt.Sprintf("%[1]s/peer.jar:%[1]s/lib/common/*:%[1]s/lib/hadoop-3.4.2/*", *target)
	if strings.HasPrefix(class, "splittool.yarn.") {
		classPath = fmt.Sprintf("%[1]s/yarn.jar:%[1]s/../yarn/target/lib/hadoop/*", *target)
	}
	if strings.HasPrefix(class, "splittool.spark.") {
		classPath = fmt.Sprintf("%[1]s/spark.jar:%[1]s/../yarn/spark/target/lib/*", *target)
	}
	always := []string{"java", "-Xlog:disable", "-XX:-UsePerfData", "-XX:MaxRAMPercentage=60"}
	return slices.Concat(always, flags, []string{"-cp", classPath, class}, args)
}

// commands returns the ways to run the peer.
func (p *peer) commands(in *inputs) ([]*command, error) {
	args, err := in.expand(p.args)
	if err != nil {
		return nil, err
	}
	if p.wrap != nil {
		args = p.wrap(args)
	}
	if p.class == "" {
		return []*command{{args: args}}, nil
	}
	// The first run is not timed. It saves the classes that it loads, so that later ones start sooner.
	archive := filepath.Join(in.dir, "peer.jsa")
	printed := crc32.NewIEEE()
	if err := once(printed, java([]string{"-XX:ArchiveClassesAtExit=" + archive}, p.class, args...)...); err != nil {
		return nil, err
	}
	if p.sameAs != "" {
		if err := p.compareOutput(in, printed.Sum32()); err != nil {
			return nil, err
		}
	}
	var commands []*command
	for _, flags := range jvmFlags {
		flags = slices.Concat(flags, []string{"-Xshare:on", "-XX:SharedArchiveFile=" + archive})
		commands = append(commands, &command{args: java(flags, p.class, args...)})
	}
	return commands, nil
}

func (p *peer) compareOutput(in *inputs, checksum uint32) error {
	args, err := in.expand(p.sameAs)
	if err != nil {
		return err
	}
	printed := crc32.NewIEEE()
	if err := once(printed, append([]string{splittool()}, args...)...); err != nil {
		return err
	}
	if printed.Sum32() != checksum {
		return fmt.Errorf("%s and splittool %s print different bytes", p.class, p.sameAs)
	}
	return nil
}

// fastest keeps only the best of the ways to run a peer.
func fastest(ways []*command) []*command {
	if len(ways) < 2 {
		return ways
	}
	best := slices.MinFunc(ways, func(a, b *command) int { return cmp.Compare(a.median(), b.median()) })
	log.Printf("the peer is fastest with %s", jvmFlags[slices.Index(ways, best)])
	return []*command{best}
}
