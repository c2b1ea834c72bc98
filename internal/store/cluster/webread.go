package cluster

import (
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// lastListed is the highest offset at which a name node agrees to open a file.
func (s *status) lastListed() int64 { return max(s.listed-1, 0) }

func (n webNode) length(name string, s *status) (int64, error) {
	var answer blockLocations
	// A closed file needs no data node. Not every gateway can tell, and any other error comes again below.
	err := n.getJSON(name, url.Values{"op": {"GET_BLOCK_LOCATIONS"}, "offset": {"0"}, "length": {"1"}}, &answer)
	if err == nil && answer.LocatedBlocks != nil && !answer.LocatedBlocks.Open {
		return answer.LocatedBlocks.Length, nil
	}
	resp, err := n.open(name, s.lastListed(), url.Values{})
	if err != nil {
		return 0, err
	}
	defer func() { _ = resp.Body.Close() }()
	rest := resp.ContentLength
	if rest < 0 { // a gateway does not say how much it will send
		if rest, err = io.Copy(io.Discard, resp.Body); err != nil {
			return 0, n.explainDataNode(err)
		}
	}
	return s.lastListed() + rest, nil
}

func (n webNode) read(name string, s *status, offset, end int64) (part, error) {
	start := min(offset, s.lastListed())
	resp, err := n.open(name, start, url.Values{"length": {strconv.FormatInt(end-start, 10)}})
	if err != nil {
		return part{}, err
	}
	if _, err := io.CopyN(io.Discard, resp.Body, offset-start); err != nil {
		_ = resp.Body.Close()
		return part{}, n.explainDataNode(err)
	}
	return part{resp.Body, end, n.dialer}, nil
}

// open returns an answer whose body is the file from offset on. The query may limit its length.
func (n webNode) open(name string, offset int64, query url.Values) (*http.Response, error) {
	query.Set("op", "OPEN")
	query.Set("offset", strconv.FormatInt(offset, 10))
	n.mu.Lock()
	excluded := strings.Join(slices.Sorted(maps.Keys(n.unreachable)), ",")
	n.mu.Unlock()
	if excluded != "" {
		query.Set("excludedatanodes", excluded)
	}
	resp, err := n.get(name, query)
	if err != nil {
		if errors.Is(err, errDataNode) && excluded != "" {
			return nil, unreadableBlock("no connection to the data nodes at " + excluded)
		}
		return nil, err
	}
	if resp.StatusCode == http.StatusOK { // a gateway serves the bytes itself
		return resp, nil
	}
	discard(resp)
	location, err := resp.Location()
	if err != nil || location.Scheme != n.scheme && location.Scheme != "https" {
		return nil, notWebHDFS("a redirect that is malformed or leaves HTTPS")
	}
	return n.readDataNode(location)
}

// readDataNode follows a name node's redirect, which carries the credentials in its query.
func (n webNode) readDataNode(location *url.URL) (*http.Response, error) {
	n.adoptToken(location.Query().Get("delegation"))
	resp, err := n.transport.RoundTrip(n.request(location))
	if err != nil {
		// The name node would go on choosing a dead data node until it misses its heartbeats.
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && op.Addr != nil {
			ip, _, _ := net.SplitHostPort(op.Addr.String())
			n.mu.Lock()
			n.unreachable[ip] = true
			n.mu.Unlock()
		}
		return nil, redact(n.explainDataNode(err), location)
	}
	if resp.StatusCode != http.StatusOK {
		err := n.refusal(resp)
		if errors.Is(err, errNameNode) {
			err = unreadableBlock("data node " + location.Host + " answered " + statusLine(resp))
		}
		return nil, redact(err, location)
	}
	return resp, nil
}
