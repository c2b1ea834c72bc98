//go:build conformance

package page

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"splittool/internal/mapreduce/historytest"
)

// onTop is a function that tells whether a click in the middle of an element would reach it.
const onTop = `(e => { const r = e.getBoundingClientRect();
	return r.width > 0 && e.contains(document.elementFromPoint(r.x + r.width/2, r.y + r.height/2)) })`

// spark returns the words for a real application, with its input.
func spark(name string) []string {
	input, _ := filepath.Abs(testdata + "spark/input")
	return []string{testdata + "spark/" + name, "--map-path", "hdfs://localhost:8020=" + input}
}

// fiveSlow has five slow maps of one size and time.
func fiveSlow(t *testing.T) string {
	j := historytest.Healthy(400, 30)
	for i := 50; i < 400; i += 70 {
		j.Maps[i].Attempts[0].Took = 900
	}
	return j.Write(t)
}

func TestEverySlowMapIsSeenNamedAndChosen(t *testing.T) {
	b := newTab(t)
	file := report(t, fiveSlow(t))
	for _, width := range []int64{wide, phone} {
		b.open(file, width)
		b.expect(`(document.querySelector("#time").scrollIntoView(),
			[...document.querySelectorAll("#time .plot :is(g.long, .halo)")].filter(`+onTop+`).length)`, "10")
		for i := 50; i < 400; i += 70 {
			name := fmt.Sprintf("m_%06d", i)
			b.do(chromedp.Click(`#time a[href="#` + name + `"] path`))
			b.expect(chosen, name)
			b.do(chromedp.KeyEvent(kb.Escape))
			b.expect(chosen, "")
		}
	}
}

func TestTheTimeAxisStaysInSight(t *testing.T) {
	b := newTab(t)
	b.open(report(t, fiveSlow(t)), wide)
	b.expect(`(document.querySelectorAll("#timeline .row-title")[5].scrollIntoView(),
		Math.round(document.querySelector("#timeline .above").getBoundingClientRect().top))`, "0")
}

func TestFilterFindsEveryRangeAndAttempt(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"corpus/combine-many-hosts"), wide)
	b.do(chromedp.SendKeys("#filter", "f-0273.txt"))
	b.expect(`document.getElementById("count").value`, "1 of 13")

	b.open(report(t, testdata+"runs/retries"), wide)
	b.do(chromedp.SendKeys("#filter", "failed"))
	b.expect(rows+".length", "1")
	b.expect(`document.querySelector("#timeline .timeline g.failed").closest("a").tabIndex`, "0")
	get(b, chromedp.Evaluate[bool](`addEventListener("unload", () => {}), true`)) // so that the page is loaded again
	b.do(chromedp.Navigate("about:blank"))
	get(b, chromedp.Evaluate[bool](`setTimeout(() => history.back()), true`))
	b.expect(`document.getElementById("filter")?.value + `+rows+".length", "failed1")
}

func TestOverlappingSplitsAreAllSeen(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"corpus/input-listed-twice"), wide)
	b.expect(`[...document.querySelectorAll(".card .links a")].map(a => a.textContent.slice(-1))`, "2,4,5,6")
	b.expect(`(document.querySelector("#files").scrollIntoView(),
		[...document.querySelectorAll("#files a g")].filter(`+onTop+`).length)`, "9")
}

func TestATaskWithNoDetailsGetsACommand(t *testing.T) {
	b := newTab(t)
	job := million(t)
	file := report(t, job)
	const command = `document.querySelector("aside.open pre")?.textContent`
	b.open(file+"#m_363816", wide)
	b.expect(command, "splittool dump "+job+" --task 363816")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.expect(command, "undefined")
	b.open(file+"#m_1000000", wide)
	b.expect(command, "undefined")
	b.do(chromedp.Click("#files a"))
	b.expect(`[...document.querySelectorAll("aside")].filter(a => a.offsetHeight > 0).length`, "1")
}

func TestKeysLeadBackToWhereTheReaderWas(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"runs/bad-record"), wide)
	const link, where = ".card .links a", `[scrollY, document.activeElement.matches(".card .links a"), history.length]`
	b.do(chromedp.Focus(link), chromedp.KeyEvent(kb.Enter))
	b.expect(chosen, "m_000003")
	want := get(b, chromedp.Evaluate[string](`String([scrollY, true, history.length])`))
	for range 2 {
		back := chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift))
		b.do(chromedp.KeyEvent(kb.Tab), back, back, chromedp.KeyEvent(kb.Escape))
		b.expect(where, want)
		b.do(chromedp.KeyEvent(kb.Enter))
		b.expect(chosen, "m_000003")
	}
}

func TestOnAPhone(t *testing.T) {
	b := newTab(t)
	b.open(report(t, testdata+"runs/bad-record")+"#m_000003", phone)
	b.expect(`(p => (p.scrollTop = p.scrollHeight, [p.scrollTop > 0, `+onTop+`(p.querySelector(".close"))]))
		(document.querySelector("aside:target"))`, "true,true")
	b.expect(`[...document.querySelectorAll("#files .label")].some(e => e.getBoundingClientRect().width > 0)`, "true")
	b.expect(`[...document.querySelectorAll("main data")].map(e => e.offsetHeight < 30).every(Boolean)`, "true")
	b.expect(`[...document.querySelectorAll("td.hosts")].every(e => e.title == e.textContent)`, "true")
}

func TestOnPaper(t *testing.T) {
	const a4 = 718 // pixels between the margins
	b := newTab(t)
	b.open(report(t, testdata+"runs/bad-record"), a4)
	b.do(chromedp.SendKeys("#filter", "12-02.csv"))
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.expect(`document.querySelector("tr:not([hidden]) td.input").offsetWidth > 600`, "true")
	b.expect(`[...document.querySelectorAll("tbody tr")].filter(e => e.offsetHeight > 0).length`, "2")
	b.expect(`[...document.querySelectorAll(".label")].every(e => e.getBoundingClientRect().width > 0)`, "true")
	b.expect(`document.body.innerText.includes("Only 2 of 9 rows, by filter “12-02.csv”")`, "true")
	b.expect(`document.body.innerText.includes("at java.base/java.lang.")`, "true")
	if *screenshots != "" {
		save(b, filepath.Join(*screenshots, "paper.png"), chromedp.FullScreenshot(100))
	}
}

func TestSparkLeadsWithTheStageThatMatters(t *testing.T) {
	b := newTab(t)
	b.open(report(t, spark("shuffle-skew")...), wide)
	b.expect(`[...document.querySelectorAll("[id^=stage-]:not(aside)")].map(e => e.id)`, "stage-2,stage-0")
	b.do(chromedp.Click("#time g.long path"))
	b.expect(chosen, "stage-2-task-5")
	b.do(chromedp.KeyEvent(kb.Escape), chromedp.Click("#stage-0 summary"), chromedp.Click("#stage-0 .strips a"))
	b.expect(chosen+`[0].startsWith("stage-0-task-")`, "true")
	b.do(chromedp.KeyEvent(kb.Escape), chromedp.SendKeys("select#stage", "0"))
	b.expect(`document.getElementById("count").value`, "6 of 14")

	b.open(report(t, spark("one-row-group")...), wide)
	b.expect(`["succeeded", "idle", "group"].map(c => document.querySelectorAll("#files .strips > svg g." + c).length)`, "1,5,1")
}
