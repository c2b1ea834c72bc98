package lineage

// A document is a lineage document as written. What is left out is worked out from the rest.
type document struct {
	Final *int     `json:"final"`
	Jobs  []jobDoc `json:"jobs"`
	RDDs  []rddDoc `json:"rdds"`
}

type jobDoc struct {
	ID         *int  `json:"id"`
	RDD        *int  `json:"rdd"`
	Shuffle    *int  `json:"shuffle_id"`
	Partitions []int `json:"partitions"`
}

type rddDoc struct {
	ID         *int       `json:"id"`
	Class      string     `json:"class"`
	Name       string     `json:"name"`
	CallSite   string     `json:"call_site"`
	Partitions *int       `json:"partitions"`
	Cached     bool       `json:"cached"`
	Deps       []depDoc   `json:"deps"`
	Hosts      [][]string `json:"hosts"`
	Splits     [][]string `json:"splits"`
}

type depDoc struct {
	Kind     string  `json:"kind"`
	Parent   *int    `json:"parent"`
	Shuffle  *int    `json:"shuffle_id"`
	Map      [][]int `json:"map"`
	InStart  *int    `json:"in_start"`
	OutStart *int    `json:"out_start"`
	Length   *int    `json:"length"`
}

func valueOr(p *int, fallback int) int {
	if p == nil {
		return fallback
	}
	return *p
}
