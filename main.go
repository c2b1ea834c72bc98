// Splittool follows the splits of a Spark or Hadoop job: back to the rule that made them, and on to their records and tasks.
package main

import (
	"os"

	"splittool/internal/cli"
)

func main() { os.Exit(cli.Main()) }
