// Package inputtest has made-up input for tests, and what Hadoop's client said of it.
package inputtest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A Tree is a made-up directory of input files, by their paths in it.
type Tree map[string]File

// A File is a made-up text file.
type File struct {
	Size      int      `json:"size"`
	BlockSize int      `json:"block_size"`
	Blocks    []string `json:"blocks,omitempty"` // the replicas of each, such as "r1/dn01 r2/dn07"
}

// Content gives lines of many lengths, with each kind of line end.
func (f File) Content() string {
	var text strings.Builder
	for i := f.Size; text.Len() < f.Size; i++ {
		text.WriteString(strings.Repeat("x", i*37%150) + []string{"\n", "\n", "\r\n", "\n", "\r"}[i%5])
	}
	return text.String()[:f.Size]
}

// children returns the names in a directory. There are none if it is not one.
func (files Tree) children(dir string) []string {
	names, prefix := map[string]bool{}, strings.TrimPrefix(dir+"/", "/")
	for name := range files {
		if rest, inside := strings.CutPrefix(name, prefix); inside {
			child, _, _ := strings.Cut(rest, "/")
			names[child] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

type object = map[string]any

func (files Tree) status(name, suffix string) object {
	f, isFile := files[name]
	kind := "DIRECTORY"
	if isFile {
		kind = "FILE"
	}
	return object{"pathSuffix": suffix, "type": kind, "length": f.Size, "blockSize": f.BlockSize, "replication": 3,
		"owner": "etl", "group": "etl", "permission": "755", "accessTime": 0, "modificationTime": 0}
}

func (f File) locations() []object {
	locations := []object{}
	for i, block := range f.Blocks {
		hosts, addresses, topology := []string{}, []string{}, []string{}
		for replica := range strings.FieldsSeq(block) {
			hosts = append(hosts, path.Base(replica))
			addresses = append(addresses, path.Base(replica)+":9866")
			topology = append(topology, "/"+replica+":9866")
		}
		offset := i * f.BlockSize
		locations = append(locations, object{"offset": offset, "length": min(f.BlockSize, f.Size-offset),
			"hosts": hosts, "names": addresses, "topologyPaths": topology,
			"cachedHosts": []string{}, "storageTypes": []string{}, "corrupt": false})
	}
	return locations
}

// Serve shows the tree over WebHDFS, on loopback, to Hadoop's client and to splittool alike. It returns the root's URL.
// Unlike a real name node, it lists a block's replicas in the same order every time.
func (files Tree) Serve(t *testing.T) string {
	server := httptest.NewServer(files)
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "http", "webhdfs", 1) + "/in"
}

// ServeHTTP answers the calls that a client makes to list and read files.
func (files Tree) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := func(status int, key string, value any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{key: value})
	}
	throw := func(status int, class, message string) {
		reply(status, "RemoteException",
			object{"exception": path.Ext(class)[1:], "javaClassName": class, "message": message})
	}
	full, query := path.Join("/", strings.TrimPrefix(r.URL.Path, "/webhdfs/v1")), r.URL.Query()
	name := strings.TrimPrefix(strings.TrimPrefix(full, "/in"), "/")
	f, isFile := files[name]
	switch op := query.Get("op"); {
	case !isFile && files.children(name) == nil:
		throw(http.StatusNotFound, "java.io.FileNotFoundException", "File does not exist: "+full)
	case op == "GETFILESTATUS":
		reply(http.StatusOK, "FileStatus", files.status(name, ""))
	case op == "LISTSTATUS":
		var listing []object
		for _, child := range files.children(name) {
			listing = append(listing, files.status(path.Join(name, child), child))
		}
		if isFile {
			listing = []object{files.status(name, "")}
		}
		reply(http.StatusOK, "FileStatuses", object{"FileStatus": listing})
	case op != "GETFILEBLOCKLOCATIONS" && op != "OPEN":
		throw(http.StatusBadRequest, "java.lang.IllegalArgumentException", `Invalid value for webhdfs parameter "op"`)
	case !isFile:
		throw(http.StatusNotFound, "java.io.FileNotFoundException", "Path is not a file: "+full)
	case op == "GETFILEBLOCKLOCATIONS":
		reply(http.StatusOK, "BlockLocations", object{"BlockLocation": f.locations()})
	case !query.Has("datanode"):
		http.Redirect(w, r, "http://"+r.Host+r.URL.RequestURI()+"&datanode=true", http.StatusTemporaryRedirect)
	default:
		offset, _ := strconv.Atoi(query.Get("offset"))
		data := f.Content()[min(offset, f.Size):]
		if length, err := strconv.Atoi(query.Get("length")); err == nil {
			data = data[:min(length, len(data))]
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write([]byte(data))
	}
}
