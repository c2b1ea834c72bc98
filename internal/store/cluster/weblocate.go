package cluster

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"

	"splittool/internal/hadoop"
	"splittool/internal/store/backend"
)

// maxLookups limits the calls for block locations that are in progress on one cluster.
const maxLookups = 16

// locateAll adds the blocks to a listing. WebHDFS has no listing with blocks, so this takes a call
// for each file that is not empty, as it does in Hadoop's client.
func (n webNode) locateAll(dir string, listing []*status) error {
	var calls sync.WaitGroup
	failed, fail := context.WithCancelCause(context.Background()) // keeps the first error
	defer fail(nil)
	for _, s := range listing {
		if failed.Err() != nil {
			break
		}
		n.lookups <- struct{}{}
		calls.Go(func() {
			defer func() { <-n.lookups }()
			if err := n.locate(path.Join(dir, s.Base), s); err != nil {
				fail(err)
			}
		})
	}
	calls.Wait()
	return context.Cause(failed)
}

// blockLocations is the answer to either of the two operations that give a file's blocks.
type blockLocations struct {
	BlockLocations *struct { // for GETFILEBLOCKLOCATIONS
		BlockLocation []struct {
			Offset        int64    `json:"offset"`
			Length        int64    `json:"length"`
			Hosts         []string `json:"hosts"`
			TopologyPaths []string `json:"topologyPaths"` // "/rack1/10.0.0.7:9866"
		}
	}
	LocatedBlocks *struct { // for GET_BLOCK_LOCATIONS
		Length int64 `json:"fileLength"`
		Open   bool  `json:"isUnderConstruction"`
		Blocks []struct {
			Offset int64 `json:"startOffset"`
			Block  struct {
				Length int64 `json:"numBytes"`
			} `json:"block"`
			Nodes []struct {
				Host    string `json:"hostName"`
				Address string `json:"ipAddr"`
				Rack    string `json:"networkLocation"`
			} `json:"locations"`
		} `json:"locatedBlocks"`
	}
}

// locate adds the blocks to the status of one file.
func (n webNode) locate(name string, s *status) (err error) {
	if s.IsDir() || s.Length == 0 {
		return nil
	}
	defer catchPanic(&err)
	var answer blockLocations
	ask := func(op string) error {
		query := url.Values{"op": {op}, "offset": {"0"}, "length": {strconv.FormatInt(s.Length, 10)}}
		return n.getJSON(name, query, &answer)
	}
	// Each release knows at least one of the two operations.
	old := n.oldLocations.Load()
	if !old {
		err = ask("GETFILEBLOCKLOCATIONS")
		old = errors.Is(err, errBadRequest)
	}
	if old {
		n.oldLocations.Store(true)
		err = ask("GET_BLOCK_LOCATIONS")
	}
	if errors.Is(err, fs.ErrNotExist) {
		// The kind is left out, so that nobody takes the file's directory to be missing.
		return &backend.Failure{Cause: "File does not exist: " + name, Remedy: "It was there a moment ago. Try again."}
	} else if err != nil {
		return err
	}
	s.blocks, err = answer.blocks()
	return err
}

func (answer blockLocations) blocks() ([]hadoop.Block, error) {
	var blocks []hadoop.Block
	switch {
	case answer.BlockLocations != nil:
		for _, found := range answer.BlockLocations.BlockLocation {
			block := hadoop.Block{Offset: found.Offset, Length: found.Length}
			for i, host := range found.Hosts {
				topologyPath := "/default-rack/" + host
				if i < len(found.TopologyPaths) {
					topologyPath = found.TopologyPaths[i]
				}
				address, _, _ := strings.Cut(path.Base(topologyPath), ":")
				addReplica(&block, host, address, path.Dir(topologyPath))
			}
			blocks = append(blocks, block)
		}
	case answer.LocatedBlocks != nil:
		for _, found := range answer.LocatedBlocks.Blocks {
			block := hadoop.Block{Offset: found.Offset, Length: found.Block.Length}
			for _, node := range found.Nodes {
				addReplica(&block, node.Host, node.Address, node.Rack)
			}
			blocks = append(blocks, block)
		}
	default:
		return nil, notWebHDFS("JSON without block locations")
	}
	return blocks, nil
}
