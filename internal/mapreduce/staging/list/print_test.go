package list

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"splittool/internal/store"
)

func TestJSONIsWrittenBeforeTheLastJobIsRead(t *testing.T) {
	const jobs = 400
	root := t.TempDir()
	for i := range jobs {
		if err := os.Mkdir(filepath.Join(root, fmt.Sprintf("job_1_%04d", i)), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	early := 0
	survey := Survey{Parallel: 2, Progress: func(string, int, int) { early = out.Len() }}
	if _, err := survey.Write(&out, store.Local(root), Options{Format: "json"}); err != nil {
		t.Fatal(err)
	}
	var doc struct {
		Jobs   []Row
		Totals struct{ Jobs int }
	}
	err := json.Unmarshal(out.Bytes(), &doc)
	if err != nil || early == 0 || len(doc.Jobs) != jobs || doc.Totals.Jobs != jobs {
		t.Errorf("%d bytes came early; %d rows, a total of %d, %v", early, len(doc.Jobs), doc.Totals.Jobs, err)
	}
}

func TestAMissingRootWritesNothing(t *testing.T) {
	for _, format := range []string{"table", "json", "csv"} {
		var out bytes.Buffer
		_, err := new(Survey).Write(&out, store.Local(t.TempDir()).Join("missing"), Options{Format: format})
		if err == nil || out.Len() > 0 {
			t.Errorf("%s: %q, %v", format, &out, err)
		}
	}
}
