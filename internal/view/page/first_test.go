package page

import (
	"slices"
	"strings"
	"testing"
)

func TestKeepFirstPrefersTheEarlierOfEquals(t *testing.T) {
	var kept []string
	for _, word := range strings.Fields("three four six five a ten nine two") {
		kept = keepFirst(kept, word, 3, func(a, b string) int { return len(a) - len(b) })
	}
	if want := []string{"a", "six", "ten"}; !slices.Equal(kept, want) {
		t.Errorf("got %q, want %q", kept, want)
	}
}
