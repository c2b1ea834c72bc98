package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/textfile"
)

// SplitPaths divides a list of paths at the commas that are not within braces, as Hadoop does with a job's arguments.
func SplitPaths(list string) (paths []string) {
	depth, start, inBraces := 0, 0, false
	for i := range len(list) {
		switch list[i] {
		case '{':
			depth++
			inBraces = true
		case '}':
			depth--
			inBraces = inBraces && depth != 0
		case ',':
			if !inBraces {
				paths, start = append(paths, list[start:i]), i+1
			}
		}
	}
	return append(paths, list[start:])
}

// SavedPaths reads the list of paths in a job.xml, where a backslash comes before a comma that is part of a path.
func SavedPaths(list string) (paths []string) {
	var path strings.Builder
	for i := 0; i <= len(list); i++ {
		if i == len(list) || list[i] == ',' {
			if path.Len() > 0 {
				paths = append(paths, path.String())
			}
			path.Reset()
			continue
		}
		if list[i] == '\\' && i+1 < len(list) {
			i++
		}
		path.WriteByte(list[i])
	}
	return paths
}

// SavePaths is the reverse of SavedPaths.
func SavePaths(paths []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `,`, `\,`)
	escaped := make([]string, len(paths))
	for i, path := range paths {
		escaped[i] = escape.Replace(path)
	}
	return strings.Join(escaped, ",")
}

const maxPatterns = 100_000

// expandBraces multiplies out each group in braces that holds a slash. Any other is matched within one name.
func expandBraces(pattern string, done []string) ([]string, error) {
	depth, open, hasSlash := 0, 0, false
	var choices []string
	choiceStart := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 == len(pattern):
			err := badPattern(fmt.Sprintf("An escaped character does not present for glob %s at %d",
				pattern, javaLength(pattern)))
			err.Cause = "A backslash cannot end a path, or protect a comma. Put ? in place of a comma in a name"
			return nil, err
		case c == '\\':
			i++
		case c == '{':
			if depth == 0 {
				open, choiceStart, choices, hasSlash = i, i+1, nil, false
			}
			depth++
		case c == '/' && depth > 0:
			hasSlash = true
		case c == ',' && depth == 1:
			choices, choiceStart = append(choices, pattern[choiceStart:i]), i+1
		case c == '}' && depth > 0:
			depth--
			if depth == 0 && hasSlash {
				return expandChoices(pattern[:open], append(choices, pattern[choiceStart:i]), pattern[i+1:], done)
			}
		}
	}
	if len(done) == maxPatterns {
		return nil, fmt.Errorf("the braces in a path give more than %s paths, which is splittool's limit",
			render.Number(maxPatterns))
	}
	return append(done, pattern), nil
}

func expandChoices(before string, choices []string, after string, done []string) (all []string, err error) {
	for _, choice := range choices {
		done, err = expandBraces(before+unescape(choice+after), done) // Hadoop loses these backslashes
		if err != nil {
			return nil, err
		}
	}
	return done, nil
}

func badPattern(problem string) *ClientError {
	return &ClientError{"IOException", "Illegal file pattern: " + problem,
		"Put a backslash before a character that is part of a name"}
}

var escaped = textfile.Pattern(`\\(.)`)

func unescape(text string) string { return escaped().ReplaceAllString(text, "$1") }

func javaLength(text string) int { return len(utf16.Encode([]rune(text))) }

// compileGlob translates the glob of one name. Without a wildcard it gives only the name, less its backslashes.
// Hadoop's regular expressions are a port of Go's, so the same expression gives the same matches and errors.
func compileGlob(glob string) (matcher *regexp.Regexp, name string, err error) {
	fail := func(problem string, at int) error {
		return badPattern(fmt.Sprintf("error parsing regexp: %s at pos %d: `%s`", problem, javaLength(glob[:at]), glob))
	}
	var re strings.Builder
	inSet, depth, isWild := false, 0, false
	for i := 0; i < len(glob); i++ {
		text := glob[i : i+1]
		switch c := glob[i]; {
		case c == '\\' && i+1 == len(glob):
			return nil, "", fail("Missing escaped character", len(glob))
		case c == '\\':
			text = glob[i : i+2]
			i++
		case strings.Contains(".$()|+", text) || c == '^' && !inSet:
			text = `\` + text
		case c == '*':
			text, isWild = ".*", true
		case c == '?':
			text, isWild = ".", true
		case c == '{':
			text, isWild = "(?:", true
			depth++
		case c == ',' && depth > 0:
			text = "|"
		case c == '}' && depth > 0:
			text = ")"
			depth--
		case c == '[' && inSet:
			return nil, "", fail("Unclosed character class", i)
		case c == '[':
			inSet, isWild = true, true
		case c == '!' && inSet && glob[i-1] == '[':
			text = "^"
		case c == ']':
			inSet = false
		}
		re.WriteString(text)
	}
	if inSet {
		return nil, "", fail("Unclosed character class", len(glob))
	}
	if depth > 0 {
		return nil, "", fail("Unclosed group", len(glob))
	}
	// Hadoop compiles a plain name too. One that is not UTF-8 cannot reach it, but can be on a disk.
	if _, err := regexp.Compile(strings.ToValidUTF8(re.String(), "x")); err != nil {
		return nil, "", badPattern(err.Error())
	}
	if !isWild {
		return nil, unescape(glob), nil
	}
	matcher, err = regexp.Compile("(?s)^(?:" + re.String() + ")$")
	return matcher, "", err
}

// sortAsURIs puts a glob's matches in Hadoop's order. It compares URIs, in which a space is %20, as Java strings.
func sortAsURIs(files []hadoop.FileStatus) {
	keys := make(map[string]string, len(files))
	for _, file := range files {
		keys[file.Path] = uriSortKey(file.Path)
	}
	slices.SortStableFunc(files, func(a, b hadoop.FileStatus) int { return strings.Compare(keys[a.Path], keys[b.Path]) })
}

func uriSortKey(path string) string {
	var key []byte
	for _, c := range path {
		switch {
		case strings.ContainsRune("\"#%<>?[\\]^`{|}", c) || unicode.IsControl(c) || unicode.Is(unicode.Z, c):
			for _, b := range []byte(string(c)) {
				key = fmt.Appendf(key, "%%%02X", b)
			}
		case c >= 0xE000 && c <= 0xFFFF: // in UTF-16 these come after every other character
			key = append(append(key, 0xFF), string(c)...)
		default:
			key = append(key, string(c)...)
		}
	}
	return string(key)
}

// KeepNamed drops the files whose own names do not match a glob, as Hadoop's GlobFilter does.
func KeepNamed(files []hadoop.FileStatus, glob string) ([]hadoop.FileStatus, error) {
	matcher, only, err := compileGlob(glob)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(files, func(f hadoop.FileStatus) bool {
		name := f.Path[strings.LastIndex(f.Path, "/")+1:]
		if matcher == nil {
			return name != only
		}
		return !matcher.MatchString(name)
	}), nil
}

// EscapeGlob returns the glob that matches only a path.
func EscapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(path)
}
