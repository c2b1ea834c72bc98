// Splittool shows, checks, mends and rebuilds the split files of a Hadoop MapReduce job.
package main

import (
	"os"

	"splittool/internal/cli"
)

func main() { os.Exit(cli.Main()) }
