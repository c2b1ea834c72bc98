package conf

import (
	"strings"

	"splittool/internal/advice"
)

// Launcher names what started the job, if no advice was tested with that. Otherwise it returns "".
func (c *Conf) Launcher() string {
	switch _, class := c.InputFormat(); {
	case strings.HasSuffix(class, "HiveInputFormat"):
		return "Hive"
	case strings.HasSuffix(class, "PigInputFormat"):
		return "Pig"
	case c.IsHadoop1():
		return "Hadoop 1"
	}
	return ""
}

// Offer returns the advice to set one property, or nothing if the job has a [Conf.Launcher].
func (c *Conf) Offer(entry advice.Name, key, value string) advice.Offer {
	if c.Launcher() != "" {
		return advice.Offer{}
	}
	return entry.Offer(map[string]string{key: value})
}
