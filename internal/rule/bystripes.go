package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records/table"
	"splittool/internal/render"
)

const keyORCStrategy = "hive.exec.orc.split.strategy"

// A StripeReader gives the stripes of an ORC file.
type StripeReader func(path string) ([]table.Group, error)

// A stripeRule is the settings of Hive's OrcInputFormat.
type stripeRule struct {
	strategy string
	min, max int64
	fewFiles int64 // HYBRID reads the footers of up to this many files, whatever their size
}

func (c *Client) stripeRule() (rule stripeRule, err error) {
	rule.strategy = "HYBRID"
	if c.Config.Has(keyORCStrategy) {
		rule.strategy = c.Config.Get(keyORCStrategy)
	}
	if !slices.Contains([]string{"HYBRID", "BI", "ETL"}, rule.strategy) {
		return rule, &ClientError{Exception: "IllegalArgumentException",
			Cause: fmt.Sprintf("%s: expected BI, ETL or HYBRID, found %q", keyORCStrategy, rule.strategy)}
	}
	if rule.min, err = c.Config.Long(conf.KeyMinSize, 0); err != nil {
		return rule, err
	}
	if rule.max, err = c.Config.Long(conf.KeyMaxSize, 256<<20); err != nil {
		return rule, err
	}
	if rule.fewFiles, err = c.Config.Int32(conf.KeyMaps, 2); rule.fewFiles <= 0 {
		rule.fewFiles = 100
	}
	return rule, err
}

// readsFooters reports whether a directory gets ETL. The count is of its files and of those before it.
func (r stripeRule) readsFooters(dir []hadoop.FileStatus, count int64) bool {
	if r.strategy != "HYBRID" {
		return r.strategy == "ETL"
	}
	return totalSize(slices.Values(dir))/int64(len(dir)) > r.max || count <= r.fewFiles
}

// byInputPath gathers files under the job's input paths, as Hive chooses a strategy for each.
// It leaves out the empty files that are right in such a directory.
func (c *Client) byInputPath(files Files) (dirs [][]hadoop.FileStatus, err error) {
	roots := map[string]bool{}
	for _, root := range SavedPaths(c.Config.Get(conf.KeyInputDir)) {
		roots[root] = true
	}
	last := ""
	for file := range files {
		root, depth := file.Path, 0
		for ; !roots[root] && strings.Contains(root, "/"); depth++ {
			if name := path.Base(root); depth > 0 && isACID(name) {
				return nil, fmt.Errorf("%s is a directory of a transactional table, whose splits depend on "+
					"the transactions that only Hive's metastore knows", root)
			}
			root = root[:strings.LastIndex(root, "/")]
		}
		if file.Size == 0 && depth <= 1 {
			continue
		}
		if dirs == nil || root != last {
			dirs, last = append(dirs, nil), root
		}
		dirs[len(dirs)-1] = append(dirs[len(dirs)-1], file)
	}
	return dirs, nil
}

func isACID(name string) bool {
	return strings.HasPrefix(name, "base_") || strings.HasPrefix(name, "delta_") || strings.HasPrefix(name, "delete_delta_")
}

// cutByStripes is getSplits of Hive's OrcInputFormat.
func (c *Client) cutByStripes(files Files, emit func(Split)) error {
	rule, err := c.stripeRule()
	if err != nil {
		return err
	}
	dirs, err := c.byInputPath(files)
	var count int64
	for _, dir := range dirs {
		count += int64(len(dir))
		readsFooters := rule.readsFooters(dir, count)
		for _, file := range dir {
			switch {
			case file.Size == 0:
			case readsFooters:
				if err := c.gatherStripes(file, rule, emit); err != nil {
					return err
				}
			default:
				for _, block := range blocksOrWhole(file) {
					emit(Split{[]format.Range{{Path: file.Path, Start: block.Offset, Length: block.Length}}, block.Hosts})
				}
			}
		}
	}
	return err
}

func blocksOrWhole(file hadoop.FileStatus) []hadoop.Block {
	if len(file.Blocks) == 0 {
		return []hadoop.Block{{Length: file.Size}}
	}
	return file.Blocks
}

// gatherStripes is the strategy ETL for one file.
func (c *Client) gatherStripes(file hadoop.FileStatus, rule stripeRule, emit func(Split)) error {
	if c.Stripes == nil {
		return &UnknownFormatError{c.Class}
	}
	stripes, err := c.Stripes(file.Path)
	if err != nil {
		return err
	}
	open := format.Range{Path: file.Path}
	if len(stripes) == 0 {
		open.Length = file.Size
	}
	finish := func() {
		if open.Length > 0 {
			emit(Split{[]format.Range{open}, nearHosts(file, open)})
		}
		open.Length = 0
	}
	block := max(file.BlockSize, 1)
	for _, stripe := range stripes {
		if open.Length > rule.min && open.Start/block != stripe.Start/block {
			finish()
		}
		if open.Length == 0 {
			open.Start = stripe.Start
		}
		if open.Length = stripe.Start + stripe.Length - open.Start; open.Length >= rule.max {
			finish()
		}
	}
	finish()
	return nil
}

// nearHosts returns the hosts that hold at least 80% as much of a range as the best one.
func nearHosts(file hadoop.FileStatus, r format.Range) (hosts []string) {
	held := map[string]int64{}
	var most int64
	for _, block := range file.Blocks {
		bytes := min(block.Offset+block.Length, r.Start+r.Length) - max(block.Offset, r.Start)
		if bytes <= 0 {
			continue
		}
		for _, host := range block.Hosts {
			if held[host] == 0 {
				hosts = append(hosts, host)
			}
			held[host] += bytes
			most = max(most, held[host])
		}
	}
	return slices.DeleteFunc(hosts, func(host string) bool { return held[host] < int64(float64(most)*0.8) })
}

func (c *Client) explainStripes() string {
	rule, _ := c.stripeRule()
	bi := "BI makes a split of each block, and reads no footer"
	etl := "ETL gathers a file's stripes until a split reaches maxsize " + exactSize(rule.max) +
		", or is over minsize " + exactSize(rule.min) + " and the next stripe starts in another block"
	switch rule.strategy {
	case "BI":
		return bi
	case "ETL":
		return etl
	}
	return "HYBRID takes ETL for up to " + render.Count(rule.fewFiles, "file") +
		", or where the average file is over maxsize, and else BI; " + etl + "; " + bi
}
