//go:build !unix

package staging

import "io/fs"

func localOwner(fs.FileInfo) string { return "" }
