package parallel

import (
	"errors"
	"slices"
	"testing"
)

func TestInPiecesKeepTheOrderUpToAnError(t *testing.T) {
	damage := errors.New("damage")
	var got []int
	err := InPieces([]int{0, 3, 6, 9}, 3, 1, func(from int, give func(int) error) error {
		for n := from; n < from+3; n++ {
			if n == 5 {
				return damage
			} else if err := give(n); err != nil {
				return err
			}
		}
		return nil
	}, func(n int) error {
		got = append(got, n)
		return nil
	})
	if err != damage || !slices.Equal(got, []int{0, 1, 2, 3, 4}) {
		t.Errorf("got %v and %v", got, err)
	}
}
