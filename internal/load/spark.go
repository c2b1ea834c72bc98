package load

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"splittool/internal/load/lookup"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/run"
	"splittool/internal/spark"
	"splittool/internal/spark/decode"
	"splittool/internal/spark/eventlog"
	"splittool/internal/spark/tasklog"
	"splittool/internal/store"
	"splittool/internal/yarn/logs"
)

// spark reads an application by its event log, or else by its logs alone.
func (in *Input) spark(opts run.Options) (*run.Run, error) {
	log, err := in.eventLog()
	if err != nil {
		return nil, err
	}
	given, err := in.givenLogs()
	if err != nil {
		return nil, err
	}
	if log == nil {
		return in.sparkLogs(given, opts)
	}
	findLogs := func(application, owner string) (places []store.Place) {
		switch {
		case given != nil:
			places = []store.Place{*given}
		case in.application != "":
			places = lookup.LogsOf(in.Context, application, owner)
		default:
			places = in.logsBeside()
		}
		for _, place := range places {
			lookup.Found{Logs: &place}.MarkAsInput()
		}
		return places
	}
	return spark.Read(spark.Files{Given: in.Name(), EventLog: log, Logs: findLogs}, opts)
}

// eventLog returns the event log that the input stands for, or nil.
func (in *Input) eventLog() (eventlog.Source, error) {
	if file := in.loneFile(); file != nil {
		if !startsAsEventLog(file.Name, file.Head) {
			return nil, nil
		}
		return in.fileSource(file), nil
	}
	if in.place == nil || in.job == nil || len(in.job.Files()) > 0 {
		return nil, nil
	}
	place, err := lookup.EventLogIn(*in.place)
	if place == nil || err != nil {
		return nil, err
	}
	if place.IsDir() {
		return eventlog.Dir(*place), nil
	}
	file, err := staging.FindFile(*place)
	if file == nil {
		return nil, err
	}
	return in.fileSource(file), nil
}

// loneFile returns the one file that the input is, unless it has the name or the start of a split file.
func (in *Input) loneFile() *staging.File {
	if in.job == nil {
		return nil
	}
	if in.job.Document != nil {
		return in.job.Document
	}
	return in.job.OtherFile()
}

func (in *Input) fileSource(file *staging.File) eventlog.Source {
	return func(r *eventlog.Reader) error {
		raw, err := file.Open()
		if err != nil {
			return err
		}
		defer func() { _ = raw.Close() }()
		text, err := decode.Unpack(in.Engine.Watch("reading", file.Size(), raw))
		if err != nil {
			return err
		}
		return eventlog.File(text)(r)
	}
}

// startsAsEventLog goes by the codec where a file's first bytes are less than one block. Only Spark uses those codecs
// for a log, except for gzip, which can be unpacked from its start.
func startsAsEventLog(name string, head []byte) bool {
	text, err := decode.Unpack(bytes.NewReader(head))
	if err != nil {
		return false
	}
	start, err := io.ReadAll(io.LimitReader(text, 2048))
	_, isCut := errors.AsType[decode.CutError](err)
	return eventlog.MayBe(start) || isCut && len(start) == 0 && !strings.HasSuffix(path.Base(name), ".gz")
}

func (in *Input) isOfSpark(file *staging.File) bool {
	return startsAsEventLog(file.Name, file.Head) || tasklog.MayBe(file.Head)
}

// logsBeside returns the logs in a folder that collects all of an application.
func (in *Input) logsBeside() (places []store.Place) {
	for _, name := range []string{"logs", "driver.log"} {
		if in.place == nil || in.job.Alone {
			break
		}
		if _, err := in.place.Join(name).Stat(); err == nil {
			places = append(places, in.place.Join(name))
		}
	}
	return places
}

// sparkLogs reads logs that have no event log, if they are of Spark.
func (in *Input) sparkLogs(given *store.Place, opts run.Options) (*run.Run, error) {
	var places []store.Place
	switch file := in.loneFile(); {
	case file != nil && (tasklog.MayBe(file.Head) || logs.MayBe(file.Name, file.Head)):
		if err := file.Keep(); err != nil {
			return nil, err
		}
		places = []store.Place{*file.Place}
	case file != nil || in.hasSplits() || in.left.Histories != nil:
	case in.place == nil && given != nil:
		places = []store.Place{*given}
	case in.place == nil && in.left.Logs != nil:
		places = []store.Place{*in.left.Logs}
	case in.place != nil && !lookup.HasHistory(*in.place):
		if places = in.logsBeside(); places == nil && (logs.AreIn(*in.place) || lookup.IsWorkers(*in.place)) {
			places = []store.Place{*in.place}
		}
	}
	if r := spark.ReadLogs(in.Name(), places, opts); r != nil {
		return r, nil
	}
	return nil, errNotMine
}
