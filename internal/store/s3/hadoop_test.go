package s3

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"splittool/internal/conf"
)

func TestOrderOfAListing(t *testing.T) {
	isolate(t)
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if size := r.URL.Query().Get("max-keys"); size != "5000" {
			t.Errorf("asked for pages of %s", size)
		}
		page := "<Contents><Key>d</Key></Contents><CommonPrefixes><Prefix>c/</Prefix></CommonPrefixes>"
		if !r.URL.Query().Has("continuation-token") {
			page = "<CommonPrefixes><Prefix>a/</Prefix></CommonPrefixes><Contents><Key>b</Key></Contents>" +
				"<IsTruncated>true</IsTruncated><NextContinuationToken>2</NextContinuationToken>"
		}
		_, _ = io.WriteString(w, "<ListBucketResult>"+page+"</ListBucketResult>")
	})
	for scheme, want := range map[string]string{"s3a": "[- b d a/ - d d c/]", "s3n": "[d a/ - b d c/ - d]"} {
		fsys, err := New(t.Context(), URL{Scheme: scheme, Bucket: "logs"}, conf.New(), endpoint, time.Minute)
		must(t, err)
		if entries, err := fsys.ReadDirAsHadoop("/"); err != nil || fmt.Sprint(entries) != want {
			t.Errorf("%s: got %v, %v; want %s", scheme, entries, err, want)
		}
	}
}

func TestBlockSize(t *testing.T) {
	for _, test := range []struct {
		scheme, name, value string
		want                int64
	}{
		{"s3a", "fs.s3n.block.size", "5", 32 << 20},
		{"s3a", "fs.s3a.bucket.logs.block.size", "1k", 1024},
		{"s3n", "fs.s3a.block.size", "5", 64 << 20},
		{"s3n", "fs.s3n.block.size", "5", 5},
		{"s3n", "fs.s3n.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem", 32 << 20},
	} {
		config := conf.New()
		config.Set(test.name, test.value)
		if got := BlockSize(test.scheme, "logs", config); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
