//go:build conformance

package page

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"splittool/conformance/largejob"
	"splittool/internal/mapreduce/historytest"
)

var (
	screenshots = flag.String("screenshots", "", "save a picture of each page into this `directory`")
	readme      = flag.Bool("readme", false, "make docs/report.png again")
)

const (
	phone, wide = 375, 1280

	rows   = `[...document.querySelectorAll("tbody tr:not([hidden]) a")].map(a => a.textContent.replace("_00000", ""))`
	chosen = `[...document.querySelectorAll("aside")].filter(a => a.offsetHeight > 0).map(a => a.id)`
)

func hostile(t *testing.T) string {
	nasty := `"'><img src="http://127.0.0.1:9/x" onerror="document.title='hit'"><script>document.title='hit'</script>` +
		strings.Repeat("W", 300)
	j := historytest.Healthy(6, 2)
	j.Name, j.State, j.Diagnostics, j.Maps[1].Path = nasty, "FAILED", nasty, "hdfs://nn1/"+nasty
	j.Maps[1].Attempts = []historytest.Attempt{{State: "FAILED", Host: nasty, Error: nasty, Start: 1, Took: 9}}
	return j.Write(t)
}

// busy is a large job with a bad host, a slow split and a large one.
func busy(t *testing.T) string {
	j := historytest.Healthy(6000, 40)
	j.Maps[0].Size, j.Maps[0].Attempts[0].Took = 900<<20, 420
	j.Maps[3000].Attempts[0].Took = 380
	for i := 100; i < 6000; i += 400 {
		failure := historytest.Attempt{State: "FAILED", Host: "dn77", Error: "No space left on device", Took: 20}
		failure.Start = j.Maps[i].Attempts[0].Start - 4
		j.Maps[i].Attempts = append([]historytest.Attempt{failure}, j.Maps[i].Attempts...)
	}
	return j.Write(t)
}

func million(t *testing.T) string {
	dir := t.TempDir()
	if err := largejob.WriteDir(dir, 1_000_000); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestPagesAreQuietAndFit(t *testing.T) {
	jobs := map[string][]string{"hostile": {hostile(t)}, "busy": {busy(t)}, "million": {million(t)}, "five-slow": {fiveSlow(t)}}
	for _, job := range []string{"runs/slow-map", "runs/bad-record", "runs/am-restart", "runs/streaming-small",
		"corpus/skewed-gzip", "corpus/no-splits", "corpus/input-listed-twice", "broken/cut-split-file"} {
		jobs[filepath.Base(job)] = []string{testdata + job}
	}
	for _, name := range []string{"one-row-group", "shuffle-skew", "parquet-udf"} {
		jobs[name] = spark(name)
	}
	b := newTab(t)
	for name, job := range jobs {
		file := report(t, job...)
		if info, err := os.Stat(file); err != nil || info.Size() >= 5_000_000 {
			t.Errorf("%s is too large, or %v", name, err)
		}
		for width, scheme := range map[int64]string{wide: "light", phone: "dark"} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			b.open(file, width)
			// The class shows that the policy let the script run, and the colour that it let the style apply.
			b.expect(`document.documentElement.className`, "scripted")
			b.expect(`getComputedStyle(document.body).backgroundColor == "rgb(255, 255, 255)"`, fmt.Sprint(scheme == "light"))
			b.expect(`"`+name+` " + (document.documentElement.scrollWidth <= innerWidth)`, name+" true")
			b.expect(`document.title.endsWith("splittool report") && document.images.length`, "0")
			if *screenshots != "" {
				save(b, filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, width)), chromedp.FullScreenshot(100))
			}
		}
	}
	if noise := b.noise(); noise != nil {
		t.Errorf("the pages wrote or requested %q", noise)
	}
}

func save(b *tab, file string, picture chromedp.Action[[]byte]) {
	if err := os.WriteFile(file, get(b, picture), 0o644); err != nil {
		b.Fatal(err)
	}
}

func TestPolicyBlocksWhatIsAdded(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"runs/slow-map"), wide)
	get(b, chromedp.Evaluate[bool](`window.blocked = [];
		addEventListener("securitypolicyviolation", e => blocked.push(e.effectiveDirective));
		document.body.insertAdjacentHTML("beforeend", '<img src="other.png">');
		document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
		true`))
	b.expect(`[blocked.sort(), window.ran]`, "img-src,script-src-elem,")
}

func TestSortAndFilter(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"runs/bad-record"), wide)
	const size = "th:nth-child(7) button"
	b.do(chromedp.Click(size))
	b.expect(rows, "m0,m1,m2,m3,m4,m5,m6,m7,r0")
	b.do(chromedp.Focus(size), chromedp.KeyEvent(kb.Enter))
	b.expect(rows, "r0,m7,m6,m5,m4,m3,m0,m1,m2")
	b.do(chromedp.Click("th:nth-child(1) button"))
	for words, want := range map[string]string{
		"12-02.csv": "m2,m3", "KILLED": "m7,r0", "e1 killed": "m7", "nothing": "",
		"attempt_1798302186441_0001_m_000003_1": "m3",
	} {
		get(b, chromedp.Evaluate[string](`document.getElementById("filter").value = ""`))
		b.do(chromedp.SendKeys("#filter", words))
		b.expect(rows, want)
	}
	b.open(report(t, testdata+"runs/bad-record"), wide)
	b.do(chromedp.SendKeys("#state", "f"))
	b.expect(rows, "m3")
}

func TestChoosingATask(t *testing.T) {
	b := newTab(t)
	file := report(t, testdata+"runs/bad-record")
	b.open(file, wide)
	b.expect(chosen, "")
	for _, section := range []string{"answer", "sizes", "timeline", "time", "files", "tasks"} {
		b.do(chromedp.Click("#" + section + ` a[href="#m_000003"]`))
		b.expect(`"`+section+` " + `+chosen, section+" m_000003")
		b.do(chromedp.KeyEvent(kb.Escape))
		b.expect(chosen, "")
	}
	b.expect(`document.activeElement.textContent`, "m_000003") // Escape goes back to the link
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.expect(`[location.hash, `+chosen+`]`, "#m_000004,m_000004")

	b.open(file+"#m_000003", phone)
	text := get(b, chromedp.Text("aside:target"))
	for _, want := range []string{"2026-12-02.csv:65536+46484", "m_000003_1: failed", `"12O4"`, "--task 3 --offsets"} {
		if !strings.Contains(text, want) {
			t.Errorf("the details lack %s:\n%s", want, text)
		}
	}
	b.do(chromedp.Click("aside:target .copy button"))
	b.expect(`getSelection().toString().startsWith("splittool cat ")`, "true")
	if *screenshots != "" {
		save(b, filepath.Join(*screenshots, "chosen-phone.png"), chromedp.CaptureScreenshot())
		b.open(file+"#m_000003", wide)
		save(b, filepath.Join(*screenshots, "chosen-wide.png"), chromedp.CaptureScreenshot())
		save(b, filepath.Join(*screenshots, "print.pdf"), chromedp.PrintToPDF())
	}
	if noise := b.noise(); noise != nil {
		t.Errorf("the page wrote or requested %q", noise)
	}
}

func TestWithoutScripts(t *testing.T) {
	b := newTab(t)
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.open(report(t, testdata+"runs/slow-map")+"#m_000001", wide)
	b.expect(`document.documentElement.className`, "")
	b.expect(`[".card", "#sizes rect", "#timeline rect", "#time path", "#files rect", "tbody", "aside:target"]
		.filter(what => !(document.querySelector(what).getBoundingClientRect().width > 0))`, "")
}

// TestReadmePicture makes the README's picture. Without -readme, it throws that away.
func TestReadmePicture(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "report.png")
	if *readme {
		picture, _ = filepath.Abs("../../docs/report.png")
	}
	t.Chdir(testdata + "runs")
	b := newTab(t)
	b.open(report(t, "slow-map"), 1100)
	b.do(chromedp.EmulateViewport(1100, get(b, chromedp.Evaluate[int64](`document.getElementById("files").offsetTop - 16`))))
	b.expect(`document.querySelector(".card code").textContent`, "slow-split")
	save(b, picture, chromedp.CaptureScreenshot())
}
