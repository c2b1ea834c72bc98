// Package fuzz holds the fuzz targets and property tests. It has no code of its own.
//
// go test runs each target on its seeds and on the inputs that once broke it, in testdata/fuzz.
// fuzz/run TIME fuzzes each for that long.
package fuzz
