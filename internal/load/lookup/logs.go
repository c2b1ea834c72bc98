package lookup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"splittool/internal/store"
)

// findLogs looks for the aggregated logs, and then for the plain ones on this machine.
func (s *search) findLogs(owner string) {
	hasFiles := func(l listing) bool { return len(l.names) > 0 }
	for _, layout := range s.logLayouts() {
		root, ok := s.locate(layout.root)
		if !ok {
			continue
		}
		if found, _ := s.forUsers(root, owner, layout.below, hasFiles); hasFiles(found) {
			s.Logs = &found.dir
			return
		}
	}
	for dir := range strings.SplitSeq(s.site.Get("yarn.nodemanager.log-dirs"), ",") {
		dir = strings.TrimPrefix(strings.TrimSpace(dir), "file://")
		if dir == "" || strings.Contains(dir, "${") { // only the node manager's JVM knows
			continue
		}
		found, err := s.list(store.Local(dir).Join(s.id.Application()))
		s.looked(found.dir, err)
		if hasFiles(found) {
			s.Logs = &found.dir
			return
		}
	}
}

// A layout puts an application's logs in root/USER/below.
type layout struct{ root, below string }

// logLayouts returns those of each file format that the cluster uses, newest release first.
func (s *search) logLayouts() []layout {
	root := s.setting("yarn.nodemanager.remote-app-log-dir", "/tmp/logs")
	suffix := s.setting("yarn.nodemanager.remote-app-log-dir-suffix", "logs")
	application := s.id.Application()
	bucket := fmt.Sprintf("%04d", s.id.Number%10000)

	// Older logs may be TFiles whatever the setting is now.
	formats := strings.Fields(strings.ReplaceAll(s.site.Get("yarn.log-aggregation.file-formats"), ",", " ") + " TFile")
	var layouts []layout
	for _, format := range formats {
		key := "yarn.log-aggregation." + format + ".remote-app-log-dir"
		ownRoot := cmp.Or(s.setting(key, ""), root)
		ownSuffix := s.setting(key+"-suffix", "")
		byName := cmp.Or(ownSuffix, suffix+"-"+strings.ToLower(format))
		byClass := byName
		// Earlier releases go by the format's class, whatever name the site gives it.
		class := s.setting("yarn.log-aggregation.file-controller."+format+".class", "")
		if ownSuffix == "" && strings.HasSuffix(class, ".LogAggregationIndexedFileController") {
			byClass = suffix + "-ifile"
		}
		for _, below := range []string{
			path.Join("bucket-"+byName, bucket, application), // since Hadoop 3.3
			path.Join(byName, application),                   // since 2.9
			path.Join("bucket-"+byClass, bucket, application),
			path.Join(byClass, application),
			path.Join(suffix, application),
		} {
			if next := (layout{ownRoot, below}); !slices.Contains(layouts, next) {
				layouts = append(layouts, next)
			}
		}
	}
	return layouts
}
