//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/conf"
)

const (
	uber               = "mapreduce.job.ubertask.enable=true"
	succeeded          = "SUCCEEDED"
	askedForContainers = "ASKED_FOR_CONTAINERS"
)

// startMasters starts a JVM in which Hadoop's application master can run.
func startMasters(t *testing.T) *jvm {
	cmd := javaCommand(t, hadoop3, "master-3.4.2")
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Env, "LOCAL_DIRS="+t.TempDir())
	return launch(t, cmd)
}

// An ending is how far the master got with a job, and the errors that it logged.
type ending struct{ State, Log string }

func (e ending) isGood() bool { return e.State == succeeded || e.State == askedForContainers }

func runMaster(t *testing.T, java *jvm, dir string) ending {
	t.Helper()
	return ask[ending](t, java, "call", "Master", dir, "120")
}

// stageSort stages a job of three maps whose reducer writes the three lines of their input.
func stageSort(t *testing.T, java *jvm, settings ...string) (job, output string) {
	t.Helper()
	return stageSortWith(t, java, nil, settings...)
}

// stageSortWith puts words on the client's command line, after the job's own settings.
func stageSortWith(t *testing.T, java *jvm, words []string, settings ...string) (job, output string) {
	t.Helper()
	input := writeTree(t, map[string]string{"a": "apple\n", "b": "berry\n", "c": "cherry\n"})
	output = filepath.Join(t.TempDir(), "out")
	settings = append([]string{"mapreduce.framework.name=yarn", "mapred.reducer.new-api=true",
		"mapreduce.task.io.sort.mb=1", "mapreduce.output.fileoutputformat.outputdir=" + output}, settings...)
	return stage(t, java, input, append(defines(settings...), words...)...), output
}

// setInJobXML adds properties to a staged job, past the client, which might refuse or overwrite them.
func setInJobXML(t *testing.T, job string, settings ...string) {
	t.Helper()
	content := string(readFile(t, job, xmlFile))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		content = adding(property(key, value))(content)
	}
	must(t, os.WriteFile(filepath.Join(job, xmlFile), []byte(content), 0o644))
	must(t, os.RemoveAll(filepath.Join(job, sidecar(xmlFile))))
}

func badSettings(t *testing.T, job string) []conf.BadSetting {
	t.Helper()
	config, err := conf.Read(xmlFile, strings.NewReader(string(readFile(t, job, xmlFile))))
	must(t, err)
	return config.BadSettings()
}

// Each of these is tried in a job that asks for containers, and those that tasks read in an uber job.
var (
	mastersSettings = []string{
		metaLimit + "=10m", "mapreduce.job.reduces=1.0", "mapreduce.map.memory.mb=1g", "mapred.job.map.memory.mb=512m",
		"mapreduce.reduce.memory.mb=1GB", "mapreduce.map.cpu.vcores=1.0", "mapreduce.reduce.cpu.vcores=1.0",
		"yarn.app.mapreduce.am.resource.mb=2g", "yarn.app.mapreduce.am.resource.cpu-vcores=1.0",
		"mapreduce.job.ubertask.maxmaps=1,000", "mapreduce.job.ubertask.maxreduces=1L",
		"mapreduce.job.ubertask.maxbytes=1g", "mapreduce.map.failures.maxpercent=5%",
		"mapreduce.reduce.failures.maxpercent=5%", "mapreduce.task.timeout=10m", "mapreduce.map.maxattempts=2.0",
		"mapreduce.reduce.maxattempts=2.0", "mapreduce.job.reduce.slowstart.completedmaps=80%",
		"mapreduce.job.running.map.limit=1,000", "mapreduce.job.running.reduce.limit=1,000",
		"mapreduce.job.maxtaskfailures.per.tracker=3L", metaLimit + "=${a} a=${b} b=${a}",
		"mapreduce.jobtracker.split.metainfo.maxsize=10m", metaLimit + "=0x10000",
	}
	tasksSettings = []string{
		"mapreduce.task.io.sort.mb=1m", "io.sort.mb=4096", "mapreduce.task.io.sort.factor=10L",
		"mapreduce.map.sort.spill.percent=80%", "mapreduce.map.combine.minspills=3L",
		"mapreduce.input.linerecordreader.line.maxlength=1m", "mapreduce.reduce.shuffle.input.buffer.percent=50%",
		"mapreduce.reduce.shuffle.memory.limit.percent=20%", "mapreduce.reduce.shuffle.merge.percent=0.6.",
		"mapreduce.reduce.shuffle.parallelcopies=5L",
		maxSizeKey + "=1m " + minSizeKey + "=1k fixedlengthinputformat.record.length=1k mapreduce.map.maxattempts=2.0 " +
			"mapreduce.input.lineinputformat.linespermap=1k mapreduce.job.running.map.limit=1k",
		"mapreduce.job.reduces=0 mapreduce.task.io.sort.mb=1g mapreduce.task.io.sort.factor=1k " +
			"mapreduce.map.sort.spill.percent=80% mapreduce.reduce.shuffle.merge.percent=60%",
		"mapreduce.job.reduces=0 fixedlengthinputformat.record.length=1L " +
			newFormatKey + "=" + newAPI.formatClass("FixedLength"),
	}
)

// TestBadSettings wants a setting to be called bad exactly when it ends the job.
func TestBadSettings(t *testing.T) {
	java := startMasters(t)
	for _, settings := range slices.Concat(mastersSettings, tasksSettings) {
		name, _, _ := strings.Cut(settings, "=")
		t.Run(name, func(t *testing.T) {
			job, _ := stageSort(t, java)
			if slices.Contains(tasksSettings, settings) {
				setInJobXML(t, job, uber)
			}
			setInJobXML(t, job, strings.Fields(settings)...)
			end, bad := runMaster(t, java, job), badSettings(t, job)
			if end.isGood() != (len(bad) == 0) {
				t.Fatalf("splittool finds %q, and the job ends as %s\n%.2000s", bad, end.State, end.Log)
			}
			if len(bad) == 0 {
				return
			}
			if !strings.Contains(end.Log, bad[0].Exception) {
				t.Errorf("splittool quotes %q, but Hadoop logs\n%.2000s", bad[0].Exception, end.Log)
			}
		})
	}
}

// TestAdvicePlainNumber submits a job that has a bad number again, with the words from check.
func TestAdvicePlainNumber(t *testing.T) {
	java := startMasters(t)
	for _, setting := range slices.Concat(mastersSettings, tasksSettings) {
		if strings.Contains(setting, " ") { // those are for TestBadSettings
			continue
		}
		job, _ := stageSort(t, java)
		setInJobXML(t, job, setting)
		if bad := badSettings(t, job); len(bad) == 0 || bad[0].Suggestion == "" {
			continue
		}
		key, _, _ := strings.Cut(setting, "=")
		t.Run(key, func(t *testing.T) {
			words := mustFind(t, job, "bad-setting").words(t)
			if slices.Contains(mastersSettings, setting) { // an uber job does not read them all
				job, _ := stageSortWith(t, java, words, setting)
				if end := runMaster(t, java, job); !end.isGood() {
					t.Errorf("with %q the job ends as %s\n%.2000s", words, end.State, end.Log)
				}
			}
			sortsAllWith(t, java, words, setting)
		})
	}
}
