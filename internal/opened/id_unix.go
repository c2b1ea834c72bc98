//go:build unix

package opened

import (
	"io/fs"
	"syscall"
)

type id struct{ device, inode uint64 }

func idOf(info fs.FileInfo) id {
	stat := info.Sys().(*syscall.Stat_t)
	return id{uint64(stat.Dev), stat.Ino} // Dev has another type on each system
}
