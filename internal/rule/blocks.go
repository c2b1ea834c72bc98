package rule

import (
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/store"
	"splittool/internal/store/s3"
)

// asTheJobSees gives a file the size of block that the job's settings imply, where the file has none of its own.
func (l *Lister) asTheJobSees(file hadoop.FileStatus) hadoop.FileStatus {
	switch {
	case file.IsDir:
	case !hasBlocks(file.Path):
		file.BlockSize = blockSizeOf(l.Config, file.Path)
	case l.From.IsCopy(file.Path):
		file.BlockSize = blockSizeOf(l.Config, file.Path)
		file.Blocks = evenBlocks(file.Size, file.BlockSize)
	}
	return file
}

// hasBlocks reports whether a path is on a file system that stores files in blocks.
func hasBlocks(path string) bool {
	return !strings.HasPrefix(path, "file:") && !strings.HasPrefix(path, "s3")
}

const keyLocalBlockSize = "fs.local.block.size"

// blockSizeOf returns the size of block that a file has if it was written with a job's settings.
func blockSizeOf(config *conf.Conf, path string) int64 {
	if hasBlocks(path) {
		return config.BlockSize()
	}
	if scheme, _, _ := strings.Cut(path, ":"); scheme != "file" {
		return s3.BlockSize(scheme, hadoop.Authority(path), config)
	}
	if size, err := config.Long(keyLocalBlockSize, store.DefaultBlockSize); err == nil {
		return size // even 0, or less
	}
	return store.DefaultBlockSize
}

// evenBlocks cuts a file into blocks on no host. A file too large to be real gets larger ones.
func evenBlocks(size, blockSize int64) (blocks []hadoop.Block) {
	const most = 1 << 20
	blockSize = max(blockSize, size/most)
	if size > 0 {
		blocks = make([]hadoop.Block, 0, (size-1)/blockSize+1)
	}
	for left := size; left > 0; left -= blockSize {
		blocks = append(blocks, hadoop.Block{Offset: size - left, Length: min(blockSize, left)})
	}
	return blocks
}
