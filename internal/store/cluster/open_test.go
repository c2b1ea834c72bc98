package cluster

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"splittool/internal/store/backend"
)

// The files in these tests are still being written, so the name node lists only a part of them.

// wantOpenFile checks that a path has the listed size, and that the opened file has all of want.
func wantOpenFile(t *testing.T, fsys *FS, listed int, want []byte) {
	t.Helper()
	if info, err := fsys.Stat("/log"); err != nil || info.Size() != int64(listed) {
		t.Errorf("the path: %+v, %v; want %d bytes", info, err, listed)
	}
	f, err := fsys.Open("/log")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err != nil || info.Size() != int64(len(want)) {
		t.Fatalf("the opened file: %+v, %v; want %d bytes", info, err, len(want))
	}
	tail := make([]byte, 8)
	if _, err := f.(*backend.File).ReadAt(tail, int64(len(want)-8)); err != nil || string(tail) != string(want[len(want)-8:]) {
		t.Errorf("its last line: %q, %v", tail, err)
	}
	if got, err := fs.ReadFile(fsys, "/log"); err != nil || string(got) != string(want) {
		t.Errorf("read %d of %d bytes: %v", len(got), len(want), err)
	}
}

// rpcOpenFile has a last block that starts at lastOffset, with a data node for each of the replies
// to the question of how long that block is.
func rpcOpenFile(t *testing.T, listed, lastOffset int, replies ...string) *FS {
	dataPort := rpcDataNode(t, new(atomic.Int32))
	var nodes string
	for _, reply := range replies {
		_, ipcPort, _ := net.SplitHostPort(rpcServer(t, func(string, []byte) string { return reply }))
		nodes += fmt.Sprintf(` locs {id{ipAddr:"127.0.0.1" hostName:"" datanodeUuid:"" xferPort:%s infoPort:0 ipcPort:%s}}`,
			dataPort, ipcPort)
	}
	block := func(offset, end int) string {
		return fmt.Sprintf(`{b{poolId:"p" blockId:%d generationStamp:1 numBytes:%d} offset:%[1]d corrupt:false
			blockToken{identifier:"" password:"" kind:"" service:""} %[3]s}`, offset, end-offset, nodes)
	}
	blocks := " lastBlock " + block(lastOffset, listed)
	if lastOffset > 0 {
		blocks += " blocks " + block(0, lastOffset)
	}
	if listed > 0 { // the name node leaves out a first block that is empty
		blocks += " blocks " + block(lastOffset, listed)
	}
	return rpcNameNode(t, func(method string, _ []byte) string {
		if method == "getFileInfo" {
			return "fs " + withLength(statusText("", ""), listed)
		}
		return fmt.Sprintf("locations {fileLength:%d underConstruction:true isLastBlockComplete:false %s}", lastOffset, blocks)
	})
}

// withLength gives a status of content another length.
func withLength(status string, length int) string {
	return strings.Replace(status, strconv.Itoa(len(content)), strconv.Itoa(length), 1)
}

func TestRPCReadsAnOpenFileToItsEnd(t *testing.T) {
	const (
		noReplica = `exceptionClassName:"org.apache.hadoop.hdfs.server.datanode.ReplicaNotFoundException" errorMsg:""`
		broken    = `exceptionClassName:"java.io.IOException" errorMsg:"disk failed"`
	)
	for name, c := range map[string]struct {
		listed, lastOffset, size int
		replies                  []string
	}{
		"flushed twice":            {11000, 10000, 16000, []string{"length:6000"}},
		"last block new":           {10000, 10000, 16000, []string{"length:6000"}},
		"first block new":          {0, 0, 10000, []string{"length:10000"}},
		"one data node fails":      {11000, 10000, 16000, []string{broken, "length:6000"}},
		"no data node has the end": {10000, 10000, 10000, []string{noReplica, noReplica}},
	} {
		t.Run(name, func(t *testing.T) {
			wantOpenFile(t, rpcOpenFile(t, c.listed, c.lastOffset, c.replies...), c.listed, content[:c.size])
		})
	}
	_, err := rpcOpenFile(t, 11000, 10000, broken, noReplica).Open("/log")
	wantError(t, err, "a block is missing or out of reach", "java.io.IOException")
}

// webOpenFile is a name node that lists a part of content, and refuses to open it past that part.
func webOpenFile(listed int, locations, open http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		switch op := r.FormValue("op"); {
		case op == "GETFILESTATUS":
			answer(200, `{"FileStatus":`+withLength(statusJSON(""), listed)+`}`)(w, r)
		case op == "GET_BLOCK_LOCATIONS":
			locations(w, r)
		case listed > 0 && offset >= listed:
			exception(403, "IOException", "Offset out of the range")(w, r)
		default:
			open(w, r)
		}
	}
}

func TestWebReadsAnOpenFileToItsEnd(t *testing.T) {
	stillOpen := answer(200, `{"LocatedBlocks":{"fileLength":0,"isUnderConstruction":true}}`)
	for _, listed := range []int{0, 11000} {
		wantOpenFile(t, mountWeb(t, webOpenFile(listed, stillOpen, redirectTo(serve(t, sendAll)))), listed, content)
	}
	_, err := mountWeb(t, webOpenFile(11000, stillOpen, redirectTo(listen(t, nil)))).Open("/log")
	wantError(t, err, "connection refused")
}

func TestGatewayReadsAnOpenFileToItsEnd(t *testing.T) {
	unknown := exception(400, "IllegalArgumentException", `Invalid value for webhdfs parameter "op"`)
	withoutLength := func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		w.(http.Flusher).Flush()
		_, _ = w.Write(content[offset:])
	}
	wantOpenFile(t, mountWeb(t, webOpenFile(11000, unknown, withoutLength)), 11000, content)
}
