package secret

// A Screen stands between a job's text and the user. The zero value hides secrets.
type Screen struct{ Open bool }

// Text is [Hide].
func (s Screen) Text(text string) string { return through(s, Hide, text) }

// Path is [HidePath].
func (s Screen) Path(path string) string { return through(s, HidePath, path) }

// Words is [HideWords].
func (s Screen) Words(words []string) []string { return through(s, HideWords, words) }

// Bytes is [Blank].
func (s Screen) Bytes(raw string) string { return through(s, Blank, raw) }

// Value is [Value].
func (s Screen) Value(key, value string) string {
	if s.Open {
		return value
	}
	return Value(key, value)
}

func through[T any](s Screen, hide func(T) T, value T) T {
	if s.Open {
		return value
	}
	return hide(value)
}
