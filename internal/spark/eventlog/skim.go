package eventlog

import (
	"bytes"

	"splittool/internal/spark/decode"
)

// skim decodes the start or end of a task, without its accumulators. Such lines are nearly all of a
// large log. It reports false for any other line, and for one that needs the full decoder.
func (e *taskEvent) skim(line []byte) bool {
	if !bytes.HasPrefix(line, []byte(`{"Event":"SparkListenerTask`)) {
		return false
	}
	c := decode.NewCursor(line)
	for key := range c.Keys() {
		switch string(key) {
		case "Event":
			e.Type = c.Text("SparkListenerTaskStart", "SparkListenerTaskEnd")
		case "Stage ID":
			e.StageID = c.Int()
		case "Stage Attempt ID":
			e.Attempt = c.Int()
		case "Task Type":
			e.TaskType = c.Text("ShuffleMapTask", "ResultTask")
		case "Task End Reason":
			if c.Take(`{"Reason":"Success"}`) {
				e.Reason.Reason = "Success"
			} else {
				c.Decode(&e.Reason)
			}
		case "Task Info":
			e.Task.skim(c)
		case "Task Executor Metrics":
			c.Skip()
		case "Task Metrics":
			e.Metrics = new(taskMetrics)
			e.Metrics.skim(c)
		default:
			c.GiveUp()
		}
	}
	return c.Done()
}

func (t *taskInfo) skim(c *decode.Cursor) {
	for key := range c.Keys() {
		switch string(key) {
		case "Task ID":
			t.ID = c.Int()
		case "Index":
			t.Index = c.Int()
		case "Partition ID":
			t.Partition = new(c.Int())
		case "Host":
			t.Host = c.Text()
		case "Executor ID":
			t.Executor = c.Text()
		case "Launch Time":
			t.LaunchMS = c.Int64()
		case "Finish Time":
			t.FinishMS = c.Int64()
		case "Speculative":
			t.Speculative = c.Bool()
		case "Failed":
			t.Failed = c.Bool()
		case "Killed":
			t.Killed = c.Bool()
		default:
			c.Skip()
		}
	}
}

func (m *taskMetrics) skim(c *decode.Cursor) {
	for key := range c.Keys() {
		switch string(key) {
		case "Memory Bytes Spilled":
			m.MemorySpill = c.Int64()
		case "Disk Bytes Spilled":
			m.DiskSpill = c.Int64()
		case "Executor Run Time":
			m.RunMS = c.Int64()
		case "JVM GC Time":
			m.GCMS = c.Int64()
		case "Input Metrics":
			skimPair(c, "Bytes Read", &m.Input.Bytes, "Records Read", &m.Input.Records)
		case "Shuffle Write Metrics":
			skimPair(c, "Shuffle Bytes Written", &m.Write.Bytes, "Shuffle Records Written", &m.Write.Records)
		case "Shuffle Read Metrics":
			m.skimRead(c)
		default:
			c.Skip()
		}
	}
}

func (m *taskMetrics) skimRead(c *decode.Cursor) {
	for key := range c.Keys() {
		switch string(key) {
		case "Local Bytes Read":
			m.Read.Local = c.Int64()
		case "Remote Bytes Read":
			m.Read.Remote = c.Int64()
		case "Total Records Read":
			m.Read.Records = c.Int64()
		default:
			c.Skip()
		}
	}
}

func skimPair(c *decode.Cursor, sizeKey string, size *int64, countKey string, count *int64) {
	for key := range c.Keys() {
		switch string(key) {
		case sizeKey:
			*size = c.Int64()
		case countKey:
			*count = c.Int64()
		default:
			c.Skip()
		}
	}
}
