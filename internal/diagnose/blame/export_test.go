package blame

import "testing"

// SetPieceSize lets a test cut a small file.
func SetPieceSize(t *testing.T, size int64) {
	old := pieceSize
	pieceSize = size
	t.Cleanup(func() { pieceSize = old })
}
