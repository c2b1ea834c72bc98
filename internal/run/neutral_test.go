package run

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The package hadoop is no engine: it has the paths and class names that all of them share.
var engineName = regexp.MustCompile(`(?i:spark|mapred|distcp|streaming|sqoop|hbase|hudi)|(?:\b|_)(?:hive|tez|pig)|Hive|Tez|Pig|Hadoop`)

// Only MapReduce has staging directories, so the commands that list and write them use its packages.
var stagingCommands = []string{"../cli/list.go", "../cli/repair.go", "../cli/convert.go"}

func TestSharedCodeNamesNoEngine(t *testing.T) {
	files := token.NewFileSet()
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		mayUseStaging := slices.Contains(stagingCommands, filepath.ToSlash(path))
		for node := range ast.Preorder(file) {
			var name string
			switch node := node.(type) {
			case *ast.Ident:
				name = node.Name
			case *ast.ImportSpec:
				name = node.Path.Value
			}
			if engineName.MatchString(name) && (!mayUseStaging || !strings.Contains(name, "/mapreduce/staging/")) {
				t.Errorf("%s: %s names an engine; move that to the engine, or make it a property of the model", files.Position(node.Pos()), name)
			}
		}
		return nil
	}
	for _, dir := range []string{".", "../diagnose", "../cli"} {
		if err := filepath.WalkDir(dir, visit); err != nil {
			t.Fatal(err)
		}
	}
}
