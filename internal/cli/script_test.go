package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	gojq "github.com/itchyny/gojq/cli"
	"github.com/rogpeppe/go-internal/testscript"

	"splittool/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the transcripts' expected output")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"splittool": func() { os.Exit(cli.Main()) },
		"jq":        func() { os.Exit(gojq.Run()) }, // for the recipes in the docs
	})
}

// TestScripts runs the transcripts. Beside testscript's own commands they have:
//
//	status N ARGS...     run splittool and expect this exit status
//	fixture FROM [TO]    copy a folder of the top-level testdata, by default under its own name
//	situation NAME       build a job of testdata/situations, in a folder of that name
//	patch FILE OLD NEW   replace bytes, given as in Go strings
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				err := ts.Exec("splittool", args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					got = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			"situation": func(ts *testscript.TestScript, _ bool, args []string) {
				from := filepath.Join(testdata, "situations", args[0])
				ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(from)))
				ts.Check(ts.Exec("splittool", "convert", filepath.Join(from, "job.json"), "-o", args[0]))
			},
			"patch": func(ts *testscript.TestScript, _ bool, args []string) {
				before, err1 := strconv.Unquote(`"` + args[1] + `"`)
				after, err2 := strconv.Unquote(`"` + args[2] + `"`)
				data := ts.ReadFile(args[0])
				if ts.Check(errors.Join(err1, err2)); !strings.Contains(data, before) {
					ts.Fatalf("no %q in %s", before, args[0])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(data, before, after)), 0o600))
			},
			"fixture": func(ts *testscript.TestScript, _ bool, args []string) {
				to := filepath.Base(args[0])
				if len(args) > 1 {
					to = args[1]
				}
				ts.Check(os.CopyFS(ts.MkAbs(to), os.DirFS(filepath.Join(testdata, args[0]))))
			},
		},
	})
}
