package list

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// spellAge uses the units that ParseAge reads.
func spellAge(seconds int64) string {
	switch age := time.Duration(seconds) * time.Second; {
	case age >= 2*day:
		return fmt.Sprintf("%dd", age/day)
	case age >= 2*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dm", age/time.Minute)
	}
}

// ParseAge reads an age above zero: a number, and then s, m, h, d or w.
func ParseAge(s string) (time.Duration, error) {
	number := strings.TrimRight(s, "smhdw")
	unit := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}[s[len(number):]]
	n, _ := strconv.ParseFloat(number, 64)
	if age := n * float64(unit); age >= 1 && age < 1<<63 {
		return time.Duration(age), nil
	}
	return 0, fmt.Errorf("expected an age such as 90m, 12h, 7d or 2w, found %q", s)
}
