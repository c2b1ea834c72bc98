package conf

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"splittool/internal/opened"
	"splittool/internal/textfile"
)

var propertyLine = textfile.Pattern(`^\s*([^\s#!=:][^\s=:]*)\s*[=:]?\s*(.*?)\s*$`)

// Java drops the indent of a line that goes on from the one before.
var continuation = textfile.Pattern(`\\\r?\n[ \t]*`)

// SparkDefaults reads the spark-defaults.conf of this machine, which may be missing.
func SparkDefaults() (*Conf, error) {
	dir := os.Getenv("SPARK_CONF_DIR")
	if home := os.Getenv("SPARK_HOME"); dir == "" && home != "" {
		dir = filepath.Join(home, "conf")
	}
	defaults := New()
	file, err := opened.Open(filepath.Join(cmp.Or(dir, "/etc/spark/conf"), "spark-defaults.conf"))
	if errors.Is(err, fs.ErrNotExist) {
		return defaults, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), 16<<20))
	joined := strings.NewReplacer(`\:`, ":", `\=`, "=").Replace(continuation().ReplaceAllString(string(text), ""))
	for _, line := range strings.FieldsFunc(joined, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if m := propertyLine().FindStringSubmatch(line); m != nil {
			defaults.Set(m[1], m[2])
		}
	}
	return defaults, err
}
