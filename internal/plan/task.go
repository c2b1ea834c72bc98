package plan

// A Task is one partition of a stage.
type Task struct {
	Partition int
	Preference
	Splits []string // the input it reads
	RanOn  string   // only a log knows
}

// Tasks calls use for each task of a stage, and stops at the first error. It may be called again.
// It is a function because a million tasks need not be in memory. A stage without tasks has nil.
type Tasks func(use func(Task) error) error

// Each returns a function like [Tasks] for any list. It converts each item as its turn comes.
func Each[T, V any](list []T, convert func(T) V) func(use func(V) error) error {
	return func(use func(V) error) error {
		for _, item := range list {
			if err := use(convert(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

// A Preference is where a task would rather run. The zero value is an unknown one.
type Preference struct {
	Source Source
	Hosts  []string // known only if Source is FromInput
}

// A Source says what a preference comes from.
type Source string

// The sources, as JSON has them.
const (
	FromInput   Source = "input"
	FromCache   Source = "cache"
	FromShuffle Source = "shuffle"
	Anywhere    Source = "none"
)

// Prefer returns the preference of a task whose input is on hosts.
func Prefer(hosts []string) Preference {
	if len(hosts) == 0 {
		return Preference{Source: Anywhere}
	}
	return Preference{FromInput, hosts}
}
