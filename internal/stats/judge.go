package stats

import (
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/inputformat"
	"splittool/internal/render"
)

// The thresholds below which a job is taken to be healthy.
const (
	manyMaps       = 20 // that are each small
	manySlivers    = 10 // maps that each read a small piece of a file
	stragglerRatio = 4  // times the median
	hugeBlocks     = 8  // in one split
	sensibleSize   = 256 << 20
)

// A judge finds a job's rule and causes in its figures.
type judge struct {
	*collector
	st        *Stats
	class     format.Class // of most splits
	block     int64
	small     int64 // bytes below which a map spends its time starting
	whole     bool  // all splits could be read
	knownRule bool  // of the job's input format

	past    *inputformat.Past // nil if the splits cannot be computed again
	pastErr error
}

func newJudge(c *collector, st *Stats, whole bool) *judge {
	j := &judge{collector: c, st: st, class: c.MainClass(), block: c.Config.BlockSize(), whole: whole}
	if j.block < 1<<20 { // a test cluster: starting a map takes no less there
		j.block = 128 << 20
	}
	j.small = j.block / 8
	j.recall()
	return j
}

// recall computes the splits again. For a format that is not known it tries the rule that its splits suggest.
func (j *judge) recall() {
	if !j.whole || j.Splits == 0 || j.WithoutInputs > 0 || j.Listing != nil || j.Config.Has(conf.KeyReplayDir) {
		return
	}
	guess := inputformat.GuessSettings(&j.Contents)
	config := j.Config
	if config == nil {
		config = guess
	}
	_, class := config.InputFormat()
	f, known := inputformat.RuleOf(class)
	j.knownRule = known && j.Config != nil
	if !known {
		_, guessed := guess.InputFormat()
		f, _ = inputformat.Lookup(guessed)
		f.Class = class
		if j.Config.Has(conf.KeyNewAPI) {
			f.OldAPI = !j.Config.Bool(conf.KeyNewAPI)
		}
	}
	j.past, j.pastErr = inputformat.Recall(f, config, &j.Contents)
}

// isPlain reports whether the job's splits come from MapReduce's own settings, and not from an engine's.
func (j *judge) isPlain() bool { return j.class.Engine() == "" }

// obeysSplitSizes reports whether MapReduce's minimum and maximum split sizes decide how the job's files are cut.
// These engines leave the cutting to one of Hadoop's formats. Others have settings of their own.
func (j *judge) obeysSplitSizes() bool {
	engines := []format.Engine{"", format.Hive, format.HCatalog, format.Hudi, format.Cascading, format.Pig, format.Tez}
	return slices.Contains(engines, j.class.Engine())
}

// formatKey returns the property that names the job's input format. Without job.xml, its splits show the API.
func (j *judge) formatKey() string {
	if j.Config == nil && j.class.API&format.OldAPI == 0 {
		return conf.KeyNewFormat
	}
	key, _ := j.Config.InputFormat()
	return key
}

// canPromise reports whether the map count for other settings can be computed with trust.
func (j *judge) canPromise() bool {
	return j.past != nil && j.knownRule && (j.past.Matches || j.past.Rule == inputformat.Combined)
}

func (j *judge) judge() {
	j.st.Rule = j.rule()
	finders := []func() *render.Finding{j.overLimit, j.lzoIndexes, j.largeSplit, j.repeats, j.smallMaps,
		j.smallRegions, j.smallTokenRanges, j.stretchedRange, j.largeRecords, j.fewHosts}
	if j.Listing != nil { // DistCp has settings of its own
		finders = []func() *render.Finding{j.overLimit, j.largeCopy}
	}
	for _, find := range finders {
		if cause := find(); cause != nil {
			j.st.Causes = append(j.st.Causes, *cause)
		}
	}
}

func (j *judge) found(codes ...format.Code) bool {
	return slices.ContainsFunc(j.st.Causes, func(f render.Finding) bool { return slices.Contains(codes, f.Code) })
}

// settings returns properties with their values in job.xml. Scripts look them up, so the keys are
// always the present ones. Only messages use the names of the job's own release.
func (j *judge) settings(keys ...string) []render.Setting {
	settings := []render.Setting{}
	for _, key := range keys {
		setting := render.Setting{Key: key}
		if value := j.Config.Get(j.Config.Name(key)); value != "" {
			setting.Value = &value
		}
		settings = append(settings, setting)
	}
	return settings
}

func (j *judge) cause(code format.Code, message string, keys ...string) *render.Finding {
	return &render.Finding{Code: code, Message: message, Settings: j.settings(keys...)}
}

// offer completes a cause with settings, and with the number of maps that they give, which it returns.
// Without trust in that number it returns 0. Then, and where no advice was tested, it only says what to do.
func (j *judge) offer(f *render.Finding, action string, set func() map[string]string) (maps int64) {
	f.Fix = action + "."
	if !j.canPromise() {
		return 0
	}
	found, err := j.past.Try(j.past.Located(), set())
	if err == nil && found.Maps != int64(j.Splits) {
		promise(f, action, found)
	}
	return found.Maps
}

func promise(f *render.Finding, action string, found inputformat.Advice) *render.Finding {
	f.Offer, f.ExpectedMaps = found.Offer, new(int(found.Maps))
	f.Fix = fmt.Sprintf("%s, which would give about %s.", action, render.Count(found.Maps, "map"))
	if found.Caution != "" {
		f.Fix += " " + found.Caution
	}
	return f
}

// formatNamed returns the first of the job's input formats whose name has a word in it, or "".
// That includes those which a wrapper, such as Hive's, names in its splits.
func (j *judge) formatNamed(word string) string {
	for _, kind := range j.Kinds {
		if strings.Contains(kind.Format, word) {
			return render.ShortClass(kind.Format)
		}
	}
	if _, class := j.Config.InputFormat(); strings.Contains(class, word) {
		return render.ShortClass(class)
	}
	return ""
}
