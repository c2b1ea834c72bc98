package rule

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
)

// Explain says why there are as many splits as there are, with the numbers, and names the settings that decide.
func (c *Client) Explain(files Files) (rule string, keys []string) {
	var count, repeats, empty, uncut, lzo int
	var previous string
	blockSizes := map[int64]bool{}
	for file := range files {
		switch {
		case file.IsDir:
			continue
		case file.Size == 0:
			empty++
		case c.Rule == ByLines || c.CanSplit(file.Path):
			blockSizes[file.BlockSize] = true
		case c.Records.HasRows(): // a setting keeps it whole, and not a codec
		case KindByName(file.Path) == LZO:
			lzo++
		default:
			uncut++
		}
		if count++; file.Path == previous {
			repeats++
		}
		previous = file.Path
	}
	parts := []string{render.Count(count-repeats, "file")}
	if repeats > 0 {
		parts[0] += ", listed as " + render.Number(count)
	}
	switch c.Rule {
	case ByLines:
		n, _ := c.Config.Int32(conf.KeyLinesPerMap, 1)
		parts = append(parts, "a split for every "+render.Count(n, "line")+" of each file, and one for the rest of it")
		keys = []string{conf.KeyLinesPerMap}
	case ByStripes:
		parts = append(parts, c.explainStripes())
		keys = []string{keyORCStrategy, conf.KeyMinSize, conf.KeyMaxSize, conf.KeyMaps}
	case Combined:
		parts = append(parts, c.explainCombining())
		keys = []string{conf.KeyMaxSize, conf.KeyMinPerNode, conf.KeyMinPerRack}
	default:
		noun := "split"
		if c.OfSpark {
			noun = "partition"
		}
		parts[0] += ", and a " + noun + " never holds more than one"
		if len(blockSizes) > 0 {
			parts = append(parts, c.explainSize(files, slices.Sorted(maps.Keys(blockSizes))),
				"a last piece under 10% joins the one before")
		}
		if empty > 0 {
			parts = append(parts, "a "+noun+" for each empty file ("+render.Number(empty)+")")
		}
		parts = append(parts, c.explainTables()...)
		keys = []string{conf.KeyMinSize, conf.KeyMaxSize}
		if c.OldAPI {
			keys[1] = conf.KeyMaps
		}
	}
	if uncut > 0 {
		parts = append(parts, render.Count(uncut, "compressed file")+" cannot be cut")
	}
	if lzo > 0 {
		parts = append(parts, "this format reads no index, so it does not cut "+render.Count(lzo, "LZO file"))
	}
	return strings.Join(parts, "; ") + ".", keys
}

// IdleSettings warns of each setting about the size of splits that a job has, and that its rule does not read.
func (c *Client) IdleSettings() (warnings []string) {
	_, governing := c.Explain(slices.Values([]hadoop.FileStatus(nil)))
	for _, key := range []string{conf.KeyMaxSize, conf.KeyMinSize, conf.KeyMinPerNode, conf.KeyMinPerRack} {
		// A job has every default, and those are 0 or 1.
		if size, _ := c.Config.Int(key); size > 1 && !slices.Contains(governing, key) {
			warnings = append(warnings, NoEffect(c.Config.Name(key), c.Name(), governing))
		}
	}
	return warnings
}

// NoEffect says that a rule does not read a setting.
func NoEffect(key, rule string, governing []string) string {
	return key + " has no effect: " + rule + " goes by " + strings.Join(governing, " and ")
}

// Name names the format for a sentence.
func (f Format) Name() string {
	if _, stock := Lookup(f.Class); stock && f.OldAPI && !f.Records.HasRows() {
		return "the old API's " + render.ShortClass(f.Class)
	}
	return render.ShortClass(f.Class)
}

// exactSize spells a size in a large unit only if that loses nothing. 256000000 is not clearer as 250,000 KiB.
func exactSize(n int64) string {
	if n > 1<<20 && n%(1<<20) != 0 {
		return render.Number(n)
	}
	for i, unit := range []string{"TiB", "GiB", "MiB", "KiB"} {
		if one := int64(1) << (40 - 10*i); n > 0 && n%one == 0 {
			return render.Number(n/one) + " " + unit
		}
	}
	return render.Number(n)
}

func (c *Client) explainSize(files Files, blockSizes []int64) string {
	rule, _ := c.sizeRule(files)
	upper := "maxsize " + exactSize(rule.max)
	if c.OldAPI {
		upper = "goal " + exactSize(rule.max)
	} else if rule.max == math.MaxInt64 {
		upper = "maxsize unset"
	}
	span := func(low, high int64) string {
		if low == high {
			return exactSize(low)
		}
		return exactSize(low) + " to " + exactSize(high)
	}
	low, high := blockSizes[0], blockSizes[len(blockSizes)-1]
	text := fmt.Sprintf("split size = max(minsize %s, min(%s, block %s)) = %s",
		exactSize(rule.min), upper, span(low, high), span(rule.size(low), rule.size(high)))
	if !strings.HasSuffix(text, "B") {
		text += " bytes"
	}
	if c.OldAPI {
		asked := "a hint of " + render.Count(rule.hint, "map")
		if c.OfSpark {
			asked = "minPartitions " + render.Number(rule.hint)
		}
		text += ", where goal = " + render.Count(totalSize(files), "byte") + " / " + asked
	}
	return text
}

func (c *Client) explainCombining() string {
	limits, _ := c.combineLimits()
	text := "blocks are combined until a split reaches maxsize " + exactSize(limits.max) +
		", by node, then by rack, then from anywhere"
	if limits.max == 0 {
		text = "blocks are combined with no limit, as maxsize is unset"
	}
	if limits.minPerNode != 0 {
		text += "; what is left on a node is a split of its own from minsize.per.node " + exactSize(limits.minPerNode)
	}
	if limits.minPerRack != 0 {
		text += "; what is left on a rack is one from minsize.per.rack " + exactSize(limits.minPerRack)
	}
	return text
}
