package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"splittool/format"
	"splittool/internal/load"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/view"
)

// A call is one command being run: its flags and operands, and where its words go.
type call struct {
	*cli.Context
	words    []string // the command line, as it was given
	stdin    io.Reader
	out, err view.View
	load     *load.Loader

	format     string
	progress   progress
	isTerminal bool            // standard output is one, whatever --width says
	layouts    *format.Classes // read once, as they may come from a pipe
}

func (c *call) setUpTerminal(when string) error {
	c.out.Width = terminalWidth(c.out.Out)
	c.isTerminal = c.out.Width > 0
	switch when {
	case "auto":
		wanted := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		c.out.Paint, c.err.Paint = render.Palette(wanted && c.out.Width > 0), render.Palette(wanted && c.err.Width > 0)
	case "always":
		c.out.Paint, c.err.Paint = true, true
	case "never":
	default:
		return c.usage("--color: expected auto, always or never, found %q", when)
	}
	if c.err.Width > 0 {
		c.progress.w, c.progress.began = c.err.Out, time.Now()
	}
	if c.out.Width > 0 {
		c.out.Out = yieldingWriter{c.out.Out, &c.progress}
	}
	return nil
}

func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// say writes a message to standard error.
func (c *call) say(label, message string) {
	c.progress.clear()
	c.err.Say(label, message)
}

func (c *call) warn(format string, args ...any) {
	c.say(c.err.Paint.Warn("warning: "), fmt.Sprintf(format, args...))
}

func (c *call) remark(remarks ...run.Remark) {
	c.progress.clear()
	c.err.Remark(remarks...)
}

// again returns the user's own command line with more words.
func (c *call) again(more ...string) shell.Command {
	return shell.Splittool(c.words...).With(more...)
}

// A progress is a bar on a terminal's standard error, shown once work has taken a while.
// The zero value shows nothing.
type progress struct {
	sync.Mutex // a job may be read on one goroutine and printed on another
	w          io.Writer
	began      time.Time
	label      string
	bar        *progressbar.ProgressBar
}

const progressDelay = 400 * time.Millisecond

// set shows how far the labelled work has come, in bytes or in things. A total of -1 is unknown.
func (p *progress) set(label string, done, total int64, bytes bool) {
	p.Lock()
	defer p.Unlock()
	if p.w == nil || time.Since(p.began) < progressDelay {
		return
	}
	if p.bar == nil || p.label != label {
		p.erase()
		p.label = label
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(label),
			progressbar.OptionShowBytes(bytes), progressbar.OptionUseIECUnits(true), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set64(done)
}

// clear removes the bar, which then stays away for a while.
func (p *progress) clear() {
	p.Lock()
	defer p.Unlock()
	p.erase()
	p.began = time.Now()
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// watch returns a reader with a bar that follows its reading.
func (p *progress) watch(label string, total int64, in io.Reader) io.Reader {
	var done int64
	return readerFunc(func(buf []byte) (int, error) {
		n, err := in.Read(buf)
		if done += int64(n); n > 0 {
			p.set(label, done, total, true)
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buf []byte) (int, error) { return f(buf) }

// A yieldingWriter is standard output on a terminal, where results push the bar aside for a while.
type yieldingWriter struct {
	io.Writer
	progress *progress
}

func (w yieldingWriter) Write(data []byte) (int, error) {
	w.progress.clear()
	return w.Writer.Write(data)
}
