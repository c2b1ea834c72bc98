package repair

import (
	"io"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/opened"
	"splittool/internal/run"
	"splittool/internal/store"
)

// FitConf is for new split files, in staged, that will replace those beside a job.xml. If that
// file counts other maps, it writes a copy with their number into staged, and reports true.
// It fails if the job could not run them.
func FitConf(target store.Place, staged string, splits int) (recounted bool, err error) {
	settings := target.Join(conf.JobFile)
	for _, old := range []store.Place{settings, target.Join(format.SplitFile)} {
		if _, err := old.Stat(); err != nil {
			return false, nil
		}
	}
	j, err := staging.Find(store.Local(staged), false)
	if err != nil {
		return false, err
	}
	j.SavedConf = &settings
	var report *check.Report
	opened.Aside(func() { report, err = check.Run(j, check.Options{SkipJars: true}) })
	if err != nil {
		return false, err
	}
	for _, f := range report.Findings {
		if f.Code == check.APIMismatch {
			return false, run.Invalidf("%s does not fit these splits, so nothing was written. %s",
				settings, f.Message)
		}
	}
	if maps, ok := report.Conf.Int(conf.KeyMaps); !ok || maps == int64(splits) {
		return false, nil
	}
	return true, create(staged, conf.JobFile, func(w io.Writer) error {
		_, err := w.Write(report.Conf.With(conf.KeyMaps, splits))
		return err
	})
}
