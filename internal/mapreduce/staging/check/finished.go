package check

import (
	"cmp"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/failure"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
	"splittool/internal/run"
)

// Finished makes every check that needs no split file, on what a job's history and logs show of its splits.
func Finished(r *run.Run, opts Options) (*Report, error) {
	maps := r.InputStage()
	c := &checker{
		Survey: &survey.Survey{Job: &staging.Job{Alone: true}}, config: r.Settings, opts: opts,
		report:  &Report{Verdict: run.Verdict{Input: r.Given, Splits: max(maps.Count, 0), Partial: true}, Conf: r.Settings},
		missing: maps.Missing, submitted: time.UnixMilli(r.SubmitMS),
	}
	if !r.OnlyLogs {
		c.report.Outcome = cmp.Or(r.State, run.NoEnd)
	}
	if c.hasRanges = maps.Count > maps.Missing; c.hasRanges {
		_, err := maps.Read(run.How{}, func(src format.Source) error {
			return format.Each(src, func(s *format.Split) error { c.Contents.Add(s.Index, s); return nil })
		})
		if err != nil {
			return nil, err
		}
		c.Contents.Finish()
	}
	c.checkSettings()
	c.checkStagingDir()
	c.checkLimitMet(r.Error)
	if err := c.checkClasses(true); err != nil {
		return nil, err
	}
	c.checkRanges()
	c.checkMeaning()
	err := c.checkInputs()

	c.note("the settings", c.config != nil)
	if known := maps.Count - maps.Missing; c.hasRanges {
		c.note("the ranges of "+maps.CountOf(known), true)
	}
	if maps.Missing > 0 {
		c.note("the ranges of "+maps.CountOf(maps.Missing)+" (--logs)", false)
	}
	c.note("the split files and jars, which are gone", false)
	c.finish()
	return c.report, err
}

// checkLimitMet finds, by the job's own error, that its metainfo file was too large.
func (c *checker) checkLimitMet(jobError string) {
	_, rest, found := strings.Cut(jobError, "Split metadata size exceeded ")
	if !found {
		return
	}
	limit, _, _ := strings.Cut(rest, ".")
	key := c.config.Name(conf.KeyMetaLimit)
	f := c.add(run.Error, metainfoTooLarge, format.MetaFile, "Its job.splitmetainfo was over the limit of %s bytes. "+
		"That file grows with the number of splits and of their hosts.", render.Printable(limit)).
		Throws(failure.Root(jobError)).
		Advise("Make fewer splits, or submit the job with no limit. The application master keeps every split in memory.")
	f.Settings, f.Offer = run.SettingsOf(c.config, key), c.config.Offer(advice.MetainfoLimit, key, "-1")
}
