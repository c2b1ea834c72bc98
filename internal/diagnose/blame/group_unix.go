//go:build unix

package blame

import (
	"os/exec"
	"syscall"
)

// inOwnGroup returns the function that ends a command with all its children.
func inOwnGroup(cmd *exec.Cmd) (killAll func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
