package convert_test

import (
	"log"
	"os"
	"strings"

	"splittool/convert"
	"splittool/format"
)

func ExampleToJSON() {
	meta := strings.NewReader("META-SPL\x01\x01\x01\x02h1\x07\x8e\x01\x2c")
	if err := convert.ToJSON(os.Stdout, format.NewReader(nil, meta, format.Options{})); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "schema_version": 1,
	//   "only": "job.splitmetainfo",
	//   "splits": [
	//     {
	//       "offset": 7,
	//       "input_length": 300,
	//       "locations": ["h1"]
	//     }
	//   ]
	// }
}
