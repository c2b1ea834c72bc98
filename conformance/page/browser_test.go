//go:build conformance

// Package page opens the pages of report in a real headless Chromium.
package page

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"splittool/internal/cli"
)

const testdata = "../../testdata/"

// report writes a job's page, and returns its file.
func report(t *testing.T, job ...string) string {
	t.Helper()
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	file := filepath.Join(t.TempDir(), "job.html")
	var out bytes.Buffer
	if status := cli.Run(t.Context(), append([]string{"report", "-o", file}, job...), nil, &out, &out); status > 1 {
		t.Fatal(out.String())
	}
	return file
}

// A tab notes what its page writes to the console, and what it requests.
type tab struct {
	*testing.T
	ctx  context.Context
	stop func()

	mu                sync.Mutex
	console, requests []string
}

// newTab starts a browser that can reach no host. CHROMIUM names one that is not on the PATH.
func newTab(t *testing.T) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-proxy-server", true))
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)

	b := &tab{T: t, ctx: ctx, stop: stop}
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	go func() {
		for message, err := range messages {
			if err == nil {
				b.note(&b.console, message.String())
			}
		}
	}()
	go func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(event.Request.URL, "data:") {
				b.note(&b.requests, event.Request.URL)
			}
		}
	}()
	return b
}

func (b *tab) note(list *[]string, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, text)
}

// noise returns the console's messages, and the requests for anything but a page itself.
func (b *tab) noise() (noise []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.requests) == 0 {
		b.Error("no request was seen, not even that for the page")
	}
	for _, url := range b.requests {
		if !strings.HasPrefix(url, "file:") || !strings.HasSuffix(url, "/job.html") {
			noise = append(noise, url)
		}
	}
	return append(noise, b.console...)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	// A step waits for its element, and would do so until the browser's end.
	giveUp := time.AfterFunc(time.Minute, b.stop)
	defer giveUp.Stop()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b *tab) open(file string, width int64) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+file))
}

func get[T any](b *tab, action chromedp.Action[T]) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.Fatal(err)
	}
	return value
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, command, params); err != nil {
		b.Fatal(err)
	}
}

// expect waits until a JavaScript expression, as a string, is what is wanted.
func (b *tab) expect(expression, want string) {
	b.Helper()
	var got string
	for range 100 {
		got = get(b, chromedp.Evaluate[string]("String("+expression+")"))
		if got == want {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	b.Errorf("%s is %q, want %q", expression, got, want)
}
