package jhist

import "splittool/internal/run"

// A slot is the place in an event where a field's value is kept.
type slot uint8

const (
	ignored slot = iota // the value is passed over, with all that is in it
	nested              // the value holds fields that have slots

	eventType
	jobID
	jobName
	userName
	queueName
	confPath
	jobStatus
	diagnostics
	submitTime
	launchTime
	startTime
	finishTime
	totalMaps
	totalReduces
	uberized
	masterID
	containerID
	taskID
	attemptID
	winnerID
	splitLocations
	host
	endState
	statusText
	errorText
	avatar
	groupName
	counterKey
	counterValue

	slotCount
)

// slotOf says where to keep a field. Records are known by their names without the namespace.
func slotOf(record, field string) slot {
	switch record + "." + field {
	case "Event.type":
		return eventType
	case "Event.event", "JhCounters.groups", "JhCounterGroup.counts":
		return nested
	case "JhCounterGroup.name":
		return groupName
	case "JhCounter.name":
		return counterKey
	case "JhCounter.value":
		return counterValue
	case "TaskFinished.counters", "TaskFailed.counters":
		return ignored // they repeat those of an attempt
	}
	return map[string]slot{
		"jobid":                jobID,
		"jobName":              jobName,
		"userName":             userName,
		"jobQueueName":         queueName,
		"jobConfPath":          confPath,
		"jobStatus":            jobStatus,
		"diagnostics":          diagnostics,
		"submitTime":           submitTime,
		"launchTime":           launchTime,
		"startTime":            startTime,
		"finishTime":           finishTime,
		"totalMaps":            totalMaps,
		"totalReduces":         totalReduces,
		"uberized":             uberized,
		"applicationAttemptId": masterID,
		"containerId":          containerID,
		"taskid":               taskID,
		"attemptId":            attemptID,
		"successfulAttemptId":  winnerID,
		"splitLocations":       splitLocations,
		"nodeManagerHost":      host,
		"trackerName":          host,
		"hostname":             host,
		"status":               endState,
		"taskStatus":           endState,
		"state":                statusText,
		"error":                errorText,
		"avataar":              avatar, // Hadoop's spelling
		"counters":             nested,
	}[field]
}

// An event has the fields of one event that we use. Its memory is used again for the next.
type event struct {
	text     [slotCount][]byte
	number   [slotCount]int64
	counters counterList
}

func (e *event) reset() {
	for i := range e.text {
		e.text[i] = e.text[i][:0]
	}
	clear(e.number[:])
	e.counters.names = e.counters.names[:0]
	e.counters.values = e.counters.values[:0]
}

func (e *event) setText(s slot, text []byte) {
	e.text[s] = append(e.text[s][:0], text...)
}

// endRecord follows the last field of each record that is not ignored.
func (e *event) endRecord(record *node) {
	if record.isCounter {
		e.counters.addCounter(e.text[counterKey], e.number[counterValue])
		e.text[counterKey] = e.text[counterKey][:0]
	} else if record.isGroup { // in JSON, its name may come after its counters
		e.counters.addName(groupMark, e.text[groupName])
		e.text[groupName] = e.text[groupName][:0]
	}
}

// jobEnd returns the state in which the event ends the job, or "" if it does not.
func (e *event) jobEnd() string {
	switch kind := e.text[eventType]; string(kind) {
	case "JOB_FINISHED":
		return run.Succeeded
	case "JOB_FAILED", "JOB_KILLED", "JOB_ERROR":
		if len(e.text[jobStatus]) > 0 {
			return string(e.text[jobStatus])
		}
		return string(kind[len("JOB_"):])
	}
	return ""
}
