package rule

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
)

// Advice is a change of settings, with the number of maps that it gives.
type Advice struct {
	advice.Offer
	Maps    int64  `json:"expected_maps"`
	Caution string `json:"caution,omitempty"` // how to keep the job's output the same
}

const keyIgnoreKey = "stream.map.input.ignoreKey"

// IsStreaming reports whether a job's mapper is a program that Hadoop Streaming runs.
func IsStreaming(config *conf.Conf) bool {
	return config.Has("stream.map.streamprocessor") || strings.HasSuffix(config.Get("mapred.mapper.class"), ".PipeMapper")
}

// Try returns what a change of settings gives. With a [NoAdviceError] it may still give the number of maps.
func (c *Client) Try(files Files, set map[string]string) (Advice, error) {
	found, err := c.try(files, set)
	if err := cmp.Or(err, c.checkTested(files)); err != nil {
		return Advice{Maps: found.Maps}, err
	}
	return found, nil
}

func (c *Client) try(files Files, set map[string]string) (Advice, error) {
	changed := c.With(set)
	combines := changed.Class != c.Class
	if combines && c.readsMapFiles(files) {
		return Advice{}, errors.New("a combining format would pass over the directories of MapFiles")
	}
	var found Advice
	entry := advice.SplitSize
	switch {
	case combines && IsStreaming(c.Config):
		entry, found.Caution = advice.CombineStreaming, streamingCaution
	case combines:
		entry, found.Caution = advice.Combine, c.combiningCaution()
	case c.Rule == ByLines:
		entry = advice.LinesPerMap
	case set[conf.KeyMaps] != "" && c.Config.Get(conf.KeyFramework) == "local":
		found.Caution = "That holds on a cluster. Hadoop's local runner always sets " + conf.KeyMaps + " to 1."
	}
	var err error
	found.Offer = entry.Offer(set)
	found.Maps, err = changed.Count(files)
	return found, err
}

// checkTested refuses a job that is unlike those on which the advice was run.
func (c *Client) checkTested(files Files) error {
	if launcher := c.Config.Launcher(); launcher != "" {
		_, keys := c.Explain(files)
		for i, key := range keys {
			keys[i] = c.Config.Name(key)
		}
		return &NoAdviceError{"None were tested with " + launcher + ". Its splits go by " + strings.Join(keys, ", ") + "."}
	}
	if c.Records.HasRows() {
		return &NoAdviceError{"None were tested with " + c.Name() + "."}
	}
	if c.Records == records.SequenceFile { // whatever its name says
		return nil
	}
	for file := range files {
		if kind := KindByName(file.Path); kind != "" {
			return NotToCut(file.Path, kind)
		}
	}
	return nil
}

// readsMapFiles reports whether the job may have found a file by taking its directory for a MapFile.
func (c *Client) readsMapFiles(files Files) bool {
	if c.Records != records.SequenceFile || c.Config.Bool(conf.KeyRecursive) {
		return false
	}
	for file := range files {
		if strings.HasSuffix(file.Path, "/data") {
			return true
		}
	}
	return false
}

const streamingCaution = "Put these after the job's own -D options, and before Streaming's other options. " +
	"A mapper then gets several files in one run, and the variable mapreduce_map_input_file names only the first."

// combiningCaution says what a job must mind when it starts to combine files.
func (c *Client) combiningCaution() string {
	caution := "A driver that sets the input format in code must be changed there. A mapper then gets several files: " +
		"it must not cast its split to FileSplit, and must read mapreduce.map.input.file again for each record."
	if c.OldAPI && !c.Config.Has("mapred.mapper.class") { // it may yet be Streaming
		caution += " Streaming needs other options, which splittool split --engine streaming gives."
	}
	return caution
}

// Combine returns the settings that gather files into splits of a size, or nil if no stock format can.
func (c *Client) Combine(size int64) map[string]string {
	set := map[string]string{conf.KeyMaxSize: strconv.FormatInt(size, 10)}
	// Left lower, these make a small split of what is left on each node. Left higher, they stop the client.
	for _, key := range []string{conf.KeyMinPerNode, conf.KeyMinPerRack} {
		if n, _ := c.Config.Int(key); n != 0 {
			set[key] = set[conf.KeyMaxSize]
		}
	}
	if c.Rule == Combined {
		return set
	}
	// It must hand a mapper the same records, and no combining format turns keys and values into text.
	name := map[records.Format]string{records.Text: "combine-text", records.SequenceFile: "combine-sequence"}[c.Records]
	combining, ok := Named(name, c.OldAPI)
	if _, stock := Lookup(c.Class); !ok || !stock || strings.Contains(c.Class, "AsText") {
		return nil
	}
	set[c.formatKey()] = combining.Class
	// Streaming keeps the key from the mapper only if the format is TextInputFormat itself.
	if IsStreaming(c.Config) && c.Class == oldPackage+"TextInputFormat" && !c.Config.Has(keyIgnoreKey) {
		set[keyIgnoreKey] = "true"
	}
	return set
}

// Resize returns the settings that give splits of a size, under the job's own format.
func (c *Client) Resize(files Files, size int64) map[string]string {
	text := strconv.FormatInt(size, 10)
	switch {
	case c.Rule == Combined:
		return c.Combine(size)
	case c.Rule == ByLines:
		step := max(c.lineStep, 1)
		return map[string]string{conf.KeyLinesPerMap: strconv.FormatInt(max(size/step, 1)*step, 10)}
	case c.OldAPI:
		hint := min(c.totalSize(files)/size+1, math.MaxInt32) // so that the goal is not above the size
		return map[string]string{conf.KeyMinSize: text, conf.KeyMaps: strconv.FormatInt(hint, 10)}
	}
	return map[string]string{conf.KeyMinSize: text, conf.KeyMaxSize: text}
}

// An UnreachableError says why no settings give a number of maps.
type UnreachableError struct {
	Wanted, Nearest int64
	Noun, Why       string // Noun is the engine's word for a task
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("no setting gives about %s; the nearest is %s. %s",
		render.Count(e.Wanted, e.Noun), render.Number(e.Nearest), e.Why)
}

// IsAbout reports whether a number of maps will do for one that was asked for.
func IsAbout(got, wanted int64) bool { return distance(got, wanted) <= max(wanted/4, min(wanted-1, 1)) }

func distance(a, b int64) int64 { return max(a-b, b-a) }

// Toward finds the settings that give about the wanted number of maps. It changes the format only if it must.
func (c *Client) Toward(files Files, wanted int64) (Advice, error) {
	c = c.Remembering()
	if _, err := c.Count(files); err != nil && !isTooMany(err) {
		return Advice{}, err
	}
	if err := c.checkTested(files); err != nil {
		return Advice{}, err
	}
	search := func(settings func(size int64) map[string]string) (Advice, error) {
		largest := hadoop.Sum(c.totalSize(files), 1) // a combined split that is full takes not even an empty file
		if c.Rule == ByLines {
			largest = min(largest, math.MaxInt32)
		}
		return Search(wanted, largest, func(size int64) (Advice, error) { return c.try(files, settings(size)) })
	}
	best, err := search(func(size int64) map[string]string { return c.Resize(files, size) })
	if err != nil || IsAbout(best.Maps, wanted) {
		return best, err
	}
	if c.Rule == BySize && c.canCombine(files) {
		combined, err := search(c.Combine)
		if err != nil || IsAbout(combined.Maps, wanted) {
			return combined, err
		}
		if distance(combined.Maps, wanted) < distance(best.Maps, wanted) {
			best = combined
		}
	}
	return best, &UnreachableError{wanted, best.Maps, "map", c.whyNot(files, best.Maps > wanted)}
}

func (c *Client) canCombine(files Files) bool { return c.Combine(1) != nil && !c.readsMapFiles(files) }

func (c *Client) whyNot(files Files, tooMany bool) string {
	uncut := 0
	for file := range files {
		if !c.CanSplit(file.Path) {
			uncut++
		}
	}
	switch {
	case tooMany && !c.canCombine(files):
		return "Each file takes at least one map, and Hadoop has no format that combines these files for " +
			render.ShortClass(c.Class)
	case !tooMany && c.Rule == ByLines && c.lineStep > 1:
		return "The splits show only where every " + render.Count(c.lineStep, "line") +
			" end; to cut finer, name the files too"
	case !tooMany && uncut > 0 && c.Rule != ByLines:
		return render.Count(uncut, "compressed file") + " cannot be cut; store the data as bzip2, or as more files"
	}
	return "The input is too small, or its files are too alike, to be divided so"
}

func isTooMany(err error) bool {
	_, ok := errors.AsType[*TooManyError](err)
	return ok
}

// Search finds the size, up to largest, for which try gives the number of maps nearest to the wanted one.
// A larger size must give fewer maps, or nearly so. Among sizes that do equally well, it prefers a round one.
func Search(wanted, largest int64, try func(size int64) (Advice, error)) (best Advice, err error) {
	found := false
	consider := func(size int64) (maps int64) {
		tried, tryErr := try(size)
		if isTooMany(tryErr) {
			return math.MaxInt64
		}
		err = cmp.Or(err, tryErr)
		if !found || distance(tried.Maps, wanted) <= distance(best.Maps, wanted) {
			best, found = tried, true
		}
		return tried.Maps
	}
	// Tiny sizes are slow to try, so come down from above.
	low := largest
	for consider(low) <= wanted && low > 1 && err == nil {
		low = max(low/2, 1)
	}
	size := low + int64(sort.Search(int(min(low+1, largest-low)), func(i int) bool {
		return err != nil || consider(low+int64(i)) <= wanted
	}))
	for _, unit := range []int64{1, 1 << 10, 1 << 20} {
		if size >= unit {
			consider((size + unit - 1) / unit * unit)
		}
	}
	return best, err
}
