//go:build !unix

package opened

import "io/fs"

// Here a file's number is not exported. Its time to the tick and its size tell it from others.
type id struct{ modified, size int64 }

func idOf(info fs.FileInfo) id { return id{info.ModTime().UnixNano(), info.Size()} }
