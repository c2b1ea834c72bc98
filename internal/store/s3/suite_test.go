package s3

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"splittool/internal/conf"
	"splittool/internal/store/storetest"
)

func TestSuite(t *testing.T) {
	isolate(t)
	storetest.Run(t, bucket(t, serve(t, serveFiles), conf.New(), time.Minute), "/")
}

func serveFiles(w http.ResponseWriter, r *http.Request) {
	file := storetest.Files[strings.TrimPrefix(r.URL.Path, "/logs/")]
	switch {
	case r.URL.Query().Has("prefix"):
		_, _ = io.WriteString(w, listing(r.FormValue("prefix")))
	case file == nil:
		w.WriteHeader(http.StatusNotFound)
	default:
		http.ServeContent(w, r, "", time.Unix(1766620800, 0), bytes.NewReader(file.Data))
	}
}

func listing(prefix string) string {
	entries, _ := storetest.Files.ReadDir(path.Clean(prefix)) // what is no directory has no keys below it
	page := "<ListBucketResult>"
	for _, entry := range entries {
		key := prefix + entry.Name()
		if entry.IsDir() {
			page += "<CommonPrefixes><Prefix>" + key + "/</Prefix></CommonPrefixes>"
		} else {
			page += fmt.Sprintf("<Contents><Key>%s</Key><Size>%d</Size></Contents>", key, len(storetest.Files[key].Data))
		}
	}
	return page + "</ListBucketResult>"
}
