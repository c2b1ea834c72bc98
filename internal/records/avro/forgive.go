package avro

import (
	"encoding/json"
	"math"
)

// forgiven drops from a schema what the library refuses and Java reads past: wrong defaults, aliases and orders,
// which old writers often left, and decimals that cannot be.
func forgiven(text string) string {
	var schema any
	if json.Unmarshal([]byte(text), &schema) != nil {
		return text
	}
	forgive(schema)
	plain, _ := json.Marshal(schema) // it came from JSON
	return string(plain)
}

func forgive(value any) {
	switch value := value.(type) {
	case []any:
		for _, inner := range value {
			forgive(inner)
		}
	case map[string]any:
		delete(value, "default")
		delete(value, "aliases")
		delete(value, "order")
		if value["logicalType"] == "decimal" && !isDecimal(value) {
			delete(value, "logicalType")
		}
		for _, inner := range value {
			forgive(inner)
		}
	}
}

func isDecimal(schema map[string]any) bool {
	precision, _ := schema["precision"].(float64)
	scale, _ := schema["scale"].(float64)
	if size, isFixed := schema["size"].(float64); isFixed && precision > (8*size-1)*math.Log10(2) {
		return false
	}
	return precision > 0 && scale >= 0 && scale <= precision
}
