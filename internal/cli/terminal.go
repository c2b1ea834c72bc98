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
	"splittool/internal/job"
	"splittool/internal/render"
	"splittool/internal/secret"
	"splittool/internal/shell"
)

// A run is one command being run: its flags and operands, and where its words go.
type run struct {
	*cli.Context
	stdin       io.Reader
	out, errOut io.Writer

	format          string
	width, errWidth int // of each stream's terminal, or 0
	paint, errPaint render.Palette
	progress        progress
	isTerminal      bool     // standard output is one, whatever --width says
	words           []string // the command line, as it was given
	showSecrets     bool
	usedStdin       bool
	lookedUp        lookedUp
	layouts         *format.Classes // read once, as they may come from a pipe
}

func (r *run) setUpTerminal(when string) error {
	r.width = terminalWidth(r.out)
	r.isTerminal = r.width > 0
	switch when {
	case "auto":
		wanted := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		r.paint, r.errPaint = render.Palette(wanted && r.width > 0), render.Palette(wanted && r.errWidth > 0)
	case "always":
		r.paint, r.errPaint = true, true
	case "never":
	default:
		return r.usage("--color: expected auto, always or never, found %q", when)
	}
	if r.errWidth > 0 {
		r.progress.w, r.progress.began = r.errOut, time.Now()
	}
	if r.width > 0 {
		r.out = yieldingWriter{r.out, &r.progress}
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
func (r *run) say(label, message string) {
	r.progress.clear()
	_, _ = io.WriteString(r.errOut, render.Paragraph(label, r.hide(message), r.errWidth))
}

func (r *run) warn(format string, args ...any) {
	r.say(r.errPaint.Warn("warning: "), fmt.Sprintf(format, args...))
}

func (r *run) remark(remarks []job.Remark) {
	for _, remark := range remarks {
		if remark.IsWarning {
			r.warn("%s", remark.Text)
		} else {
			r.say("note: ", remark.Text)
		}
	}
}

// hide hides the passwords in a message, unless the user asked to see them.
func (r *run) hide(text string) string {
	if r.showSecrets {
		return text
	}
	return secret.Hide(text)
}

// hint suggests a command. It is never wrapped, so that it can be copied.
func (r *run) hint(command shell.Command) {
	if command == nil {
		return
	}
	if !r.showSecrets {
		command = secret.HideWords(command)
	}
	_, _ = fmt.Fprintln(r.errOut, r.errPaint.Dim("try: ")+command.String())
}

// again returns the user's own command line with more words.
func (r *run) again(more ...string) shell.Command {
	return shell.Splittool(r.words...).With(more...)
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

// watch returns r, with a bar that follows its reading.
func (p *progress) watch(label string, total int64, r io.Reader) io.Reader {
	var done int64
	return readerFunc(func(buf []byte) (int, error) {
		n, err := r.Read(buf)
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
