package cluster

import (
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"splittool/internal/store/storetest"
)

// lookUp describes one of the suite's files, or gives "". As on HDFS, a file lists itself with no name.
func lookUp(name string, describe func(string, fs.FileInfo) string) (self string, listing []string) {
	name = path.Clean("." + name)
	info, err := storetest.Files.Stat(name)
	if err != nil {
		return "", nil
	}
	self = describe("", info)
	if !info.IsDir() {
		return self, []string{self}
	}
	entries, _ := storetest.Files.ReadDir(name)
	for _, entry := range entries {
		info, _ := entry.Info()
		listing = append(listing, describe(entry.Name(), info))
	}
	return self, listing
}

func TestSuiteOverWebHDFS(t *testing.T) {
	describe := func(name string, info fs.FileInfo) string {
		kind := map[bool]string{false: "FILE", true: "DIRECTORY"}[info.IsDir()]
		return fmt.Sprintf(`{"pathSuffix":%q,"type":%q,"length":%d}`, name, kind, info.Size())
	}
	dataNode := serve(t, func(w http.ResponseWriter, r *http.Request) {
		data := storetest.Files[strings.TrimPrefix(r.URL.Path, "/webhdfs/v1/")].Data
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		data = data[offset:]
		if length, err := strconv.Atoi(r.FormValue("length")); err == nil {
			data = data[:length]
		}
		_, _ = w.Write(data)
	})
	storetest.Run(t, mountWeb(t, func(w http.ResponseWriter, r *http.Request) {
		self, listing := lookUp(strings.TrimPrefix(r.URL.Path, "/webhdfs/v1"), describe)
		switch op := r.FormValue("op"); {
		case self == "":
			exception(404, "FileNotFoundException", "")(w, r)
		case op == "OPEN":
			redirectTo(dataNode)(w, r)
		case op == "GETFILESTATUS":
			answer(200, `{"FileStatus":`+self+`}`)(w, r)
		default:
			answer(200, `{"FileStatuses":{"FileStatus":[`+strings.Join(listing, ",")+`]}}`)(w, r)
		}
	}), "/")
}

func TestSuiteOverRPC(t *testing.T) {
	describe := func(name string, info fs.FileInfo) string {
		kind := map[bool]string{false: "IS_FILE", true: "IS_DIR"}[info.IsDir()]
		return fmt.Sprintf(`{fileType:%s path:%q length:%d permission{perm:420} owner:"" group:""
			modification_time:0 access_time:0}`, kind, name, info.Size())
	}
	port := rpcDataNode(t, new(atomic.Int32))
	storetest.Run(t, rpcNameNode(t, func(method string, request []byte) string {
		kind := "hadoop.hdfs.G" + method[1:] + "RequestProto"
		name := field(t, kind, request, "src").String()
		self, listing := lookUp(name, describe)
		switch {
		case self == "":
			return ""
		case method == "getFileInfo":
			return "fs " + self
		case method == "getListing":
			return "dirList {remainingEntries:0 partialListing " + strings.Join(listing, " partialListing ") + "}"
		case name == "/empty":
			return "locations {fileLength:0 underConstruction:false isLastBlockComplete:true}"
		}
		return locationsText(port)
	}), "/")
}
