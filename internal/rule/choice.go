package rule

import (
	"fmt"
	"strconv"
	"strings"

	"splittool/internal/conf"
)

// A Choice is what a user says about a job on the command line.
type Choice struct {
	Settings *conf.Conf // from -D and its short forms
	Format   string     // a class, or one of ShortNames; may be empty
}

// NamesFormat reports whether the user chose an input format.
func (c Choice) NamesFormat() bool {
	return c.Format != "" || c.Settings.Has(conf.KeyNewFormat) || c.Settings.Has(conf.KeyOldFormat)
}

// Over returns a job's settings, which may be nil, with the user's on top. The result names an API.
func (c Choice) Over(job *conf.Conf) (*conf.Conf, error) {
	config := job.Clone()
	for _, key := range c.Settings.Keys() {
		config.Set(c.Settings.Spelling(key), c.Settings.Raw(key))
	}
	onlyOld := config.Has(conf.KeyOldFormat) && !config.Has(conf.KeyNewFormat)
	if !config.Has(conf.KeyNewAPI) {
		// A submitted job that does not say is of the old API.
		config.Set(conf.KeyNewAPI, strconv.FormatBool(!onlyOld && !job.Has(conf.KeyMaps)))
	}
	if c.Format != "" {
		return config, c.setFormat(config)
	}
	if key, _ := config.InputFormat(); c.NamesFormat() && !c.Settings.Has(key) {
		return nil, fmt.Errorf("%s is %s, so Hadoop takes the input format from %s, and would ignore the one given",
			conf.KeyNewAPI, config.Get(conf.KeyNewAPI), key)
	}
	return config, nil
}

func (c Choice) setFormat(config *conf.Conf) error {
	f, known := RuleOf(c.Format)
	if !known {
		f, known = Named(c.Format, !config.Bool(conf.KeyNewAPI))
	}
	if !known && !strings.Contains(c.Format, ".") {
		return fmt.Errorf("--input-format: expected a class or one of %s, found %q",
			strings.Join(ShortNames(), ", "), c.Format)
	}
	if !known {
		return &UnknownFormatError{c.Format}
	}
	f.setIn(config)
	return nil
}
