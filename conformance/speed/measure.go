//go:build conformance && unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A cost is what one whole process took.
type cost struct {
	wall time.Duration
	peak int64 // resident bytes
}

func (c cost) cells() string {
	if c.wall == 0 {
		return "- | -"
	}
	return fmt.Sprintf("%.3f s | %d MiB", c.wall.Seconds(), c.peak>>20)
}

// once runs a command. Without a writer, its output goes to the null device.
func once(stdout io.Writer, command ...string) (cost, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	c := cost{time.Since(start), int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)}
	if runtime.GOOS != "darwin" {
		c.peak <<= 10
	}
	return c, nil
}

// medians gives each command's median time, with its highest peak. The commands take turns, so that
// a busy spell of the machine falls on all alike.
func medians(runs int, commands [][]string) ([]cost, error) {
	costs, walls := make([]cost, len(commands)), make([][]time.Duration, len(commands))
	for range runs {
		for i, command := range commands {
			c, err := once(nil, command...)
			if err != nil {
				return nil, err
			}
			walls[i], costs[i].peak = append(walls[i], c.wall), max(costs[i].peak, c.peak)
		}
	}
	for i := range costs {
		slices.Sort(walls[i])
		costs[i].wall = walls[i][runs/2]
	}
	return costs, nil
}

// A stopwatch notes when output begins.
type stopwatch struct {
	start time.Time
	first time.Duration
}

func (s *stopwatch) Write(p []byte) (int, error) {
	s.first = cmp.Or(s.first, time.Since(s.start))
	return len(p), nil
}
