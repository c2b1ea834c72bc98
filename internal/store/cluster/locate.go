package cluster

import (
	"path"
	"unique"

	"splittool/internal/hadoop"
	"splittool/internal/store/backend"
)

// Locate describes a file or directory as Hadoop's client sees it, with the hosts of each block.
func (fsys *FS) Locate(name string) (hadoop.FileStatus, error) {
	s, err := fsys.stat("stat", name, true)
	if err != nil {
		return hadoop.FileStatus{}, err
	}
	return fsys.fileStatus(name, s), nil
}

// ListLocated is Locate for everything in a directory, in order of name.
func (fsys *FS) ListLocated(dir string) ([]hadoop.FileStatus, error) {
	listing, err := fsys.list(dir, true)
	if err != nil {
		return nil, err
	}
	backend.SortByName(listing)
	statuses := make([]hadoop.FileStatus, len(listing))
	for i, s := range listing {
		statuses[i] = fsys.fileStatus(path.Join(dir, s.Base), s)
	}
	return statuses, nil
}

func (fsys *FS) fileStatus(name string, s *status) hadoop.FileStatus {
	return hadoop.FileStatus{
		Path: fsys.root + name, IsDir: s.IsDir(), Size: s.Length, BlockSize: s.blockSize, Modified: s.Modified,
		Blocks: s.blocks,
	}
}

// addReplica records a data node that holds the block.
func addReplica(block *hadoop.Block, host, address, rack string) {
	block.Hosts = append(block.Hosts, shared(host))
	block.Addresses = append(block.Addresses, shared(address))
	block.Racks = append(block.Racks, shared(rack))
}

// shared lets the many blocks that name one host or rack use few copies of the name.
func shared(name string) string { return unique.Make(name).Value() }
