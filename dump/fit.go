package dump

import (
	"strconv"
	"strings"

	"splittool/internal/render"
)

// A fit is how rows are made to suit a terminal: what they all share is said once, above the
// table, and the room that remains goes to paths before hosts.
type fit struct {
	dir, domain        string
	class, path, hosts int // widths
}

// Columns get no narrower than this, even if lines then wrap.
const leastClass, leastPath, leastHosts = 9, 16, 8

const mostClass = 22

func newFit(sample []row, opts Options, hasClass bool) fit {
	f := fit{dir: commonDir(sample), domain: commonDomain(sample)}
	f.class, f.path, f.hosts = len("CLASS"), len("CONTENTS"), len("HOSTS")
	task, span, size := len(opts.taskTitle()), len("RANGE"), len("LENGTH")
	for _, r := range sample {
		f.class = min(max(f.class, render.Width(r.class)), mostClass)
		f.path = max(f.path, render.Width(f.shortPath(r.path)+strings.Join(r.fields, " ")))
		f.hosts = max(f.hosts, render.Width(strings.Join(f.shortHosts(r.hosts), ",")))
		task, span, size = max(task, len(r.task)), max(span, len(r.span)), max(size, len(r.size))
	}
	room := opts.Width - task - f.class - span - size - 5*render.Gap
	if !hasClass {
		f.class, room = 0, room+f.class+render.Gap
	}
	if lacking := min(leastPath+leastHosts-room, f.class-leastClass); lacking > 0 {
		f.class, room = f.class-lacking, room+lacking
	}
	f.hosts = min(f.hosts, max(room-max(f.path, leastPath), room/3, leastHosts))
	f.path = max(room-f.hosts, leastPath)
	return f
}

func commonDir(sample []row) string {
	dir, first := "", true
	for _, r := range sample {
		if r.path != "" && first {
			dir, first = r.path[:strings.LastIndex(r.path, "/")+1], false
		}
		for r.path != "" && !strings.HasPrefix(r.path, dir) {
			dir = dir[:strings.LastIndex(dir[:len(dir)-1], "/")+1]
		}
	}
	if len(dir) < len("hdfs://n/") {
		return ""
	}
	return dir
}

func commonDomain(sample []row) string {
	domain := ""
	for _, r := range sample {
		for _, host := range r.hosts {
			dot := strings.Index(host, ".")
			if dot <= 0 || strings.Trim(host, "0123456789.") == "" || domain != "" && host[dot:] != domain {
				return ""
			}
			domain = host[dot:]
		}
	}
	return domain
}

func (f fit) legend() string {
	var parts []string
	if f.dir != "" {
		parts = append(parts, "./ is "+f.dir)
	}
	if f.domain != "" {
		parts = append(parts, "hosts are in "+f.domain[1:])
	}
	return strings.Join(parts, "; ")
}

func (f fit) shortPath(path string) string {
	if rest, ok := strings.CutPrefix(path, f.dir); ok && f.dir != "" {
		return "./" + rest
	}
	return path
}

func (f fit) shortHosts(hosts []string) []string {
	short := make([]string, len(hosts))
	for i, host := range hosts {
		short[i] = strings.TrimSuffix(host, f.domain)
	}
	return short
}

func (f fit) hidesHosts(hosts []string) bool {
	return render.Width(strings.Join(f.shortHosts(hosts), ",")) > f.hosts
}

// contents returns the lines of a row's path or fields, and whether any text was left out.
func (f fit) contents(r row, expand bool) (lines []string, cut bool) {
	items := r.fields
	if items == nil {
		items = []string{f.shortPath(r.path)}
	}
	for _, item := range items {
		switch last := len(lines) - 1; {
		case last >= 0 && render.Width(lines[last])+1+render.Width(item) <= f.path:
			lines[last] += " " + item
		case expand && r.footnote != nil && r.footnote.path != "":
			lines = append(lines, render.ElidePath(item, f.path))
		case expand:
			lines = append(lines, render.Chop(item, f.path)...)
		case len(lines) == foldedAfter:
			return append(lines, "…"), true
		default:
			lines = append(lines, render.ElidePath(item, f.path))
			cut = cut || render.Width(item) > f.path
		}
	}
	return lines, cut
}

// hostList names as many hosts as fit, and counts the rest.
func (f fit) hostList(hosts []string) string {
	hosts = f.shortHosts(hosts)
	for shown := min(len(hosts), f.hosts); shown > 0; shown-- {
		list, more := strings.Join(hosts[:shown], ","), ""
		if shown < len(hosts) {
			more = " +" + strconv.Itoa(len(hosts)-shown)
		}
		if render.Width(list+more) <= f.hosts || shown == 1 {
			return render.Elide(list, max(f.hosts-len(more), 4)) + more
		}
	}
	return ""
}
