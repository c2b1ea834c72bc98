package cluster

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"splittool/internal/store/backend"
)

// A webNode speaks WebHDFS, to a name node or an HttpFS gateway.
type webNode struct {
	*webSession
	address string
}

// A webSession is what the name nodes of one cluster share.
type webSession struct {
	dialer
	scheme    string          // http or https
	transport *http.Transport // used without a Client, whose errors would quote URLs and their tokens

	lookups      chan struct{} // holds a value for each call for block locations in progress
	oldLocations atomic.Bool   // the server does not know GETFILEBLOCKLOCATIONS

	mu          sync.Mutex
	as          identity
	unreachable map[string]bool // data nodes, by IP address
}

// maxAnswer limits a JSON answer. An unpaged listing of the million entries that HDFS allows a
// directory fits.
const maxAnswer = 1 << 30

func webNodes(d dialer, addresses []string, scheme string, as identity) []nameNode {
	s := &webSession{
		dialer: d, scheme: protocols[scheme].web, as: as, transport: d.newTransport(),
		lookups: make(chan struct{}, maxLookups), unreachable: map[string]bool{},
	}
	var nodes []nameNode
	for _, address := range addresses {
		nodes = append(nodes, webNode{s, address})
	}
	return nodes
}

// A fileStatus is the specification's FileStatus object.
type fileStatus struct {
	PathSuffix       string `json:"pathSuffix"`
	Type             string `json:"type"`
	Owner            string `json:"owner"`
	Permission       string `json:"permission"`
	Length           int64  `json:"length"`
	ModificationTime int64  `json:"modificationTime"`
	BlockSize        int64  `json:"blockSize"`
}

func (f fileStatus) status() *status {
	permission, _ := strconv.ParseUint(f.Permission, 8, 32)
	mode := fileTypes[f.Type] | fs.FileMode(permission).Perm()
	return &status{
		Info: backend.Info{
			Base: f.PathSuffix, User: f.Owner, Length: f.Length, FileMode: mode, Modified: time.UnixMilli(f.ModificationTime),
		},
		blockSize: f.BlockSize,
	}
}

func (n webNode) stat(name string, located bool) (*status, error) {
	var answer struct{ FileStatus *fileStatus }
	if err := n.getJSON(name, url.Values{"op": {"GETFILESTATUS"}}, &answer); err != nil {
		return nil, err
	}
	if answer.FileStatus == nil {
		return nil, notWebHDFS("JSON without a FileStatus")
	}
	s := answer.FileStatus.status()
	if located {
		return s, n.locate(name, s)
	}
	return s, nil
}

// A page is a directory's listing, or part of it.
type page struct {
	FileStatuses *struct{ FileStatus []fileStatus }
}

// startAfter must be in lower case. If a parameter's name is not, the name node decodes the values
// twice, and so starts a page at the wrong place after a name such as "00%3A30".
const startAfter = "startafter"

func (n webNode) list(name string, located bool) ([]*status, error) {
	var listing []*status
	for query := (url.Values{"op": {"LISTSTATUS_BATCH"}}); ; {
		var answer struct {
			page             `json:",inline"` // for LISTSTATUS
			DirectoryListing struct {
				Page      page `json:"partialListing"`
				Remaining int  `json:"remainingEntries"`
			}
		}
		err := n.getJSON(name, query, &answer)
		if errors.Is(err, errBadRequest) && listing == nil && query.Get("op") != "LISTSTATUS" {
			query.Set("op", "LISTSTATUS") // older servers and some gateways do not page
			continue
		}
		if err != nil {
			return nil, err
		}
		found := answer.DirectoryListing.Page.FileStatuses
		if found == nil {
			found = answer.FileStatuses
		}
		if found == nil {
			return nil, notWebHDFS("JSON without FileStatuses")
		}
		last := query.Get(startAfter)
		for _, f := range found.FileStatus {
			if f.PathSuffix == "" { // a file lists itself
				return nil, notDirectory("")
			}
			listing, last = append(listing, f.status()), f.PathSuffix
		}
		if answer.DirectoryListing.Remaining == 0 {
			if located {
				err = n.locateAll(name, listing)
			}
			return listing, err
		}
		if last == query.Get(startAfter) {
			return nil, notWebHDFS("the same page of a listing twice")
		}
		query.Set(startAfter, last)
	}
}

func (n webNode) getJSON(name string, query url.Values, answer any) error {
	resp, err := n.get(name, query)
	if err != nil {
		return err
	}
	defer discard(resp)
	if resp.StatusCode != http.StatusOK {
		return notWebHDFS(statusLine(resp))
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err != nil {
		return n.explain(err)
	}
	if json.Unmarshal(body, answer) != nil {
		return notWebHDFS("something other than its JSON")
	}
	return nil
}
