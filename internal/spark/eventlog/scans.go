package eventlog

import (
	"slices"
	"strconv"
	"strings"

	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/secret"
	"splittool/internal/textfile"
)

// An Execution is one query of Spark SQL.
type Execution struct {
	Name     string // its description, or the place in the code that ran it
	StartMS  int64
	Settings map[string]string // that the session had changed
	HasLimit bool              // its tasks may stop before the end of their input
	Scans    []*Scan           // of all its plans, each in the order of its plan
}

// A Scan is a leaf of a plan that reads a source.
type Scan struct {
	Node             string // as a stage names it in an RDD's scope
	Format           string
	Location         string // "InMemoryFileIndex(2 paths)[a, b]", which may be cut; "" if it reads no files
	FirstPath        string // in full, if the plan's text has it
	PartitionFilters string
	DataFilters      string
	Schema           string
	Bucketed         bool
	Rows             int64 // the id of the accumulator that its tasks update
	Files, Bytes     int64 // that it chose, or run.Unknown
}

type planNode struct {
	Name     string            `json:"nodeName"`
	Text     string            `json:"simpleString"`
	Children []planNode        `json:"children"`
	Metadata map[string]string `json:"metadata"`
	Metrics  []struct {
		Name string `json:"name"`
		ID   int64  `json:"accumulatorId"`
	} `json:"metrics"`
}

func (a *Application) executionOf(properties map[string]string) *Execution {
	id, err := strconv.ParseInt(properties["spark.sql.execution.id"], 10, 64)
	if err != nil {
		return nil
	}
	return a.executions[id]
}

func (a *Application) planSeen(e *event) error {
	execution := a.executions[e.Execution]
	if execution == nil {
		execution = &Execution{Name: a.intern(firstWords(e.Description)), StartMS: e.Time, Settings: aboutFiles(e.Modified)}
		a.executions[e.Execution], a.kept = execution, a.kept+256
	}
	a.addScans(execution, &e.Plan, e.PlanText)
	return nil
}

// firstWords shortens a description, which may be a whole query. A cut could hide a password from the screen, so those go first.
func firstWords(text string) string {
	return render.Elide(strings.Join(strings.Fields(secret.Screen{}.Text(text[:min(len(text), 4096)])), " "), 80)
}

func (a *Application) addScans(execution *Execution, node *planNode, planText string) {
	for i := range node.Children {
		a.addScans(execution, &node.Children[i], planText)
	}
	execution.HasLimit = execution.HasLimit || strings.Contains(node.Name, "Limit")
	if len(node.Children) > 0 || !strings.Contains(node.Name, "Scan") {
		return
	}
	scan := &Scan{Node: strings.TrimSpace(node.Name), Rows: run.Unknown, Files: run.Unknown, Bytes: run.Unknown}
	for _, metric := range node.Metrics {
		switch metric.Name {
		case "number of output rows":
			scan.Rows = metric.ID
		case "number of files read", "number of files":
			a.follow(metric.ID, &scan.Files)
		case "size of files read":
			a.follow(metric.ID, &scan.Bytes)
		}
	}
	// Each adaptive update repeats the scans, and so does a query that reads an earlier one's cache.
	if earlier := a.scans[scan.Rows]; earlier != nil {
		if !slices.Contains(execution.Scans, earlier) {
			execution.Scans = append(execution.Scans, earlier)
		}
		return
	}
	value := func(key string) string { return a.intern(valueIn(node, key)) }
	scan.Format, scan.Location, scan.Schema = strings.ToLower(value("Format")), value("Location"), value("ReadSchema")
	scan.PartitionFilters, scan.DataFilters = value("PartitionFilters"), value("DataFilters")
	scan.Bucketed = value("SelectedBucketsCount") != ""
	scan.FirstPath = a.intern(firstPath(scan.Location, planText))
	if m := version2Scan().FindStringSubmatch(node.Text); m != nil {
		scan.Format = strings.ToLower(m[1])
	}
	a.follow(scan.Rows, new(int64))
	a.scans[scan.Rows], execution.Scans, a.kept = scan, append(execution.Scans, scan), a.kept+256
}

func (a *Application) follow(id int64, value *int64) {
	if a.metrics[id] == nil {
		a.metrics[id] = value
	}
}

var (
	version2Scan = textfile.Pattern(`\] (\w+)Scan `)
	nextKey      = textfile.Pattern(`, [A-Z]\w+: | RuntimeFilters: `)
	fullLocation = textfile.Pattern(`(?m)^Location: \w+ \[(.*?)(?:, \.\.\. \d+ entries)?\]$`)
)

// valueIn returns a value of a node's metadata. A scan of version 2 has those only in its text.
func valueIn(node *planNode, key string) string {
	if value, ok := node.Metadata[key]; ok {
		return value
	}
	_, rest, _ := strings.Cut(node.Text, " "+key+": ")
	if end := nextKey().FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	return strings.Clone(rest)
}

// firstPath completes a location whose first path was cut, if just one path in the plan's text starts so.
func firstPath(location, planText string) (path string) {
	_, start, _ := strings.Cut(location, "[")
	start, isCut := strings.CutSuffix(strings.TrimSuffix(start, "]"), "...")
	if !isCut || start == "" || strings.Contains(start, ", ") {
		return ""
	}
	for _, m := range fullLocation().FindAllStringSubmatch(planText, -1) {
		if strings.HasPrefix(m[1], start) && path != "" && path != m[1] {
			return ""
		} else if strings.HasPrefix(m[1], start) {
			path = strings.Clone(m[1])
		}
	}
	return path
}

func (a *Application) metricsSeen(e *event) error {
	for _, update := range e.Updates {
		if value := a.metrics[update[0]]; value != nil {
			*value = update[1]
		}
	}
	return nil
}

// hasSeveralScans reports whether a stage's tasks must each say which scan they ran.
func (a *Application) hasSeveralScans(id int) bool {
	s := a.Stages[id]
	return s != nil && s.Execution != nil && len(s.Execution.Scans) > 1 && len(s.Metrics) < s.leaves()
}

func (s *Stage) leaves() (n int) {
	for _, r := range s.RDDs {
		if len(r.Parents) == 0 {
			n++
		}
	}
	return n
}
