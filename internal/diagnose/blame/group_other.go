//go:build !unix

package blame

import "os/exec"

// inOwnGroup returns the function that ends a command. This system has no groups, so its children go on.
func inOwnGroup(cmd *exec.Cmd) (killAll func() error) {
	return func() error { return cmd.Process.Kill() }
}
