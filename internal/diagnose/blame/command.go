package blame

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"time"

	"splittool/internal/failure"
	"splittool/internal/output"
	"splittool/internal/render"
)

// A Command is what the user typed, to be run on some records.
type Command struct {
	Context context.Context
	Text    string
	Limit   time.Duration // a run that takes longer counts as failed
}

// run returns how the command failed, or "" if it passed.
func (c *Command) run(input io.Reader) (how string, err error) {
	ctx, cancel := context.WithTimeout(c.Context, c.Limit)
	defer cancel()
	var stderr tail
	cmd := exec.CommandContext(ctx, "sh", "-c", c.Text)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = input, &stderr, time.Second
	killAll := inOwnGroup(cmd)
	cmd.Cancel = killAll
	if err := cmd.Start(); err != nil {
		return "", err
	}
	forget := output.OnCleanup(func() { _ = killAll() }) // its group does not get the terminal's Ctrl-C
	err = cmd.Wait()
	_ = killAll() // whatever it left running
	forget()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return "", nil
	case c.Context.Err() != nil:
		return "", c.Context.Err()
	case ctx.Err() != nil:
		return "does not end within " + render.Duration(c.Limit), nil
	case !hasExited:
		return "", err
	}
	return strings.TrimSuffix("ends with "+exit.String()+": "+failure.LastLine(string(stderr)), ": "), nil
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 2000
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-most, 0):]
	return len(p), nil
}
