// Package advice has the table of all settings that splittool offers, and spells them for their engine.
//
// A setting is offered only if a conformance test passes its words to the real system. Where there
// is no such test, a finding names the settings that govern its cause, and offers nothing to paste.
package advice

import (
	"encoding/json"
	"maps"
	"slices"
)

// A Name stands for an entry of the table.
type Name string

// An Offer is settings to paste. Only [Name.Offer] can fill one. The zero Offer offers nothing.
type Offer struct {
	Entry sealed[Name]              `json:"advice,omitzero"`
	Set   sealed[map[string]string] `json:"set,omitzero"`
	Paste sealed[[]string]          `json:"words,omitzero"`
}

// A sealed value goes into JSON, but no other package can make one.
type sealed[T any] struct{ value T }

func (s sealed[T]) MarshalJSON() ([]byte, error) { return json.Marshal(s.value) }

// Offer spells some of an entry's settings. It panics on others, as no test has run those.
func (n Name) Offer(set map[string]string) (o Offer) {
	e, ok := table[n]
	for key := range set {
		if !ok || e.keys != nil && !slices.Contains(e.keys, key) {
			panic("the advice " + string(n) + " may not set " + key)
		}
	}
	o.Entry.value, o.Set.value, o.Paste.value = n, set, e.engine(set)
	return o
}

// Values returns the settings by their keys.
func (o Offer) Values() map[string]string { return o.Set.value }

// Words returns what to add to the job's command line: an option, its value, the next option, and so on.
func (o Offer) Words() []string { return o.Paste.value }

// An engine spells settings as its command line takes them.
type engine func(set map[string]string) []string

func hadoop(set map[string]string) []string { return each("-D", set) }

func spark(set map[string]string) []string { return each("--conf", set) }

// Streaming overwrites a format that -D gives. Its own option comes last, as no -D may follow it.
func streaming(set map[string]string) []string {
	rest := maps.Clone(set)
	delete(rest, oldFormat)
	return append(hadoop(rest), "-inputformat", set[oldFormat])
}

func each(option string, set map[string]string) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(set)) {
		words = append(words, option, key+"="+set[key])
	}
	return words
}
