//go:build conformance && unix

package main

import (
	"fmt"
	"strings"
)

// duckDB returns the command that runs a statement, without the user's start-up file or any download.
func duckDB(statement string) []string {
	return []string{"duckdb", "-init", "/dev/null", "-bail", "-c", "SET autoinstall_known_extensions = false; " + statement}
}

func sqlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// makeParquet writes orders in row groups of one size, so that more rows mean more groups.
func makeParquet(path string, rows int) error {
	return once(nil, duckDB(fmt.Sprintf(`COPY (SELECT
		i AS id,
		(hash(i, 1) %% 1000)::INTEGER AS quantity,
		(hash(i, 2) %% 1000000) / 128 AS weight,
		((hash(i, 3) %% 10000000) / 100)::DECIMAL(12, 2) AS price,
		'city-' || hash(i, 4) %% 200 AS city,
		CASE WHEN hash(i, 5) %% 10 > 0 THEN 'order ' || hex(hash(i, 6)) END AS note,
		make_timestamp(1700000000000000 + i * 1000003) AS placed
		FROM range(%d) AS numbers(i)) TO %s (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE 122880)`,
		rows, sqlString(path)))...)
}

// duckDBToJSON prints the file that is its one argument as JSON Lines.
func duckDBToJSON(args []string) []string {
	const statement = "COPY (FROM read_parquet(%s)) TO '/dev/stdout' (FORMAT json, USE_TMP_FILE false)"
	return duckDB(fmt.Sprintf(statement, sqlString(args[0])))
}
