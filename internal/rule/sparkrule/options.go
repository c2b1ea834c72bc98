package sparkrule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Options are what a program tells its reader, as far as that bears on partitions.
type Options struct {
	Whole, Recursive *bool  // nil if no option says
	NameGlob         string // if set, only files with such a name are read
	MinPartitions    int    // 0 if not given
}

// idleOptions, in lower case, change how records are parsed, and never the partitions.
var idleOptions = strings.Fields(`
	allowbackslashescapinganycharacter allowcomments allownonnumericnumbers allownumericleadingzeros
	allowsinglequotes allowunquotedcontrolchars allowunquotedfieldnames avroschema charset
	chartoescapequoteescaping columnnameofcorruptrecord comment compression dateformat datetimerebasemode
	delimiter dropfieldifallnull emptyvalue encoding enforceschema escape header ignorecorruptfiles
	ignoreleadingwhitespace ignoremissingfiles ignoretrailingwhitespace inferschema int96rebasemode linesep
	locale maxcharspercolumn maxcolumns mergeschema mode nanvalue negativeinf nullvalue positiveinf preferdate
	prefersdecimal primitivesasstring quote samplingratio sep timestampformat timestampntzformat timezone
	unescapedquotehandling`)

// SourceOptions reads the options of spark.read, each as KEY=VALUE. As in Spark, the last of a key counts.
func SourceOptions(given []string) (o Options, err error) {
	switches := map[string]*bool{}
	for _, option := range given {
		key, value, _ := strings.Cut(option, "=")
		switch lower := strings.ToLower(key); lower {
		case "multiline", "wholetext", "recursivefilelookup":
			on := strings.EqualFold(value, "true")
			if !on && !strings.EqualFold(value, "false") {
				return o, fmt.Errorf("the option %s is %q: expected true or false", key, value)
			}
			switches[lower] = &on
		case "pathglobfilter":
			o.NameGlob = value
		default:
			if !slices.Contains(idleOptions, lower) {
				return o, fmt.Errorf("what the option %q does to partitions is not known. Those that change them are "+
					"multiLine, wholetext, recursiveFileLookup and pathGlobFilter", key)
			}
		}
	}
	o.Recursive, o.Whole = switches["recursivefilelookup"], switches["multiline"]
	if text := switches["wholetext"]; text != nil && (o.Whole == nil || *text) {
		o.Whole = text
	}
	return o, nil
}

// ContextOptions reads the one argument that sc.textFile and its kin take beside the path.
func ContextOptions(given []string) (o Options, err error) {
	for _, option := range given {
		key, value, _ := strings.Cut(option, "=")
		if !strings.EqualFold(key, "minPartitions") {
			return o, fmt.Errorf("the only option of --engine spark is minPartitions, found %q; "+
				"those of spark.read need --engine spark-sql", key)
		}
		n, err := strconv.ParseInt(value, 10, 32)
		if err != nil || n <= 0 {
			return o, fmt.Errorf("the option %s is %q: expected a number above zero", key, value)
		}
		o.MinPartitions = int(n)
	}
	return o, nil
}
