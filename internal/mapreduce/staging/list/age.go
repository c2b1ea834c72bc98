package list

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// formatAge uses the units that ParseAge reads.
func formatAge(seconds int64) string {
	switch age := time.Duration(seconds) * time.Second; {
	case age >= 2*day:
		return fmt.Sprintf("%dd", age/day)
	case age >= 2*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dm", age/time.Minute)
	}
}

// ParseAge reads an age above zero: a number, and then s, m, h, d or w. All but m may be capitals.
func ParseAge(s string) (time.Duration, error) {
	lower := strings.ToLower(strings.TrimSpace(s))
	number := strings.TrimRight(lower, "smhdw")
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	n, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
	age := n * float64(units[lower[len(number):]])
	// Someone who writes 6M may well mean months, and would get the jobs that are still running.
	if age > 0 && strings.HasSuffix(strings.TrimSpace(s), "M") {
		return 0, fmt.Errorf("%q could mean minutes or months; write m for minutes, or d for days", s)
	}
	if age >= 1 && age < 1<<63 {
		return time.Duration(age), nil
	}
	return 0, fmt.Errorf("expected an age such as 90m, 12h, 7d or 2w, found %q", s)
}
