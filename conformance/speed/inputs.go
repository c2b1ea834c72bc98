//go:build conformance && unix

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"splittool/conformance/largejob"
	"splittool/format"
)

// makers write an input of some size at a path.
var makers = map[string]func(path string, size int) error{
	"job":      makeJob,
	"document": makeDocument,
	"damaged":  makeDamaged,
	"monday":   makeSmallFiles,
	"tuesday":  makeSmallFiles,
	"combined": makeCombined,
	"staging":  makeStaging,
	"tree":     makeTree,
	"text":     makeText,
	"csv":      makeCSV,
	"parquet":  makeParquet,
	"history":  makeHistory,
	"events":   makeEventLog,
	"logs":     makeLogs,
}

// inputs are made in dir as the commands name them.
type inputs struct {
	dir  string
	size int
}

// expand splits a command line into words, and replaces each $NAME.
func (in *inputs) expand(line string) (words []string, err error) {
	for word := range strings.FieldsSeq(line) {
		words = append(words, os.Expand(word, func(name string) string {
			switch name {
			case "size":
				return strconv.Itoa(in.size)
			case "last":
				return strconv.Itoa(in.size - 1)
			case "out":
			default:
				err = cmp.Or(err, in.make(name))
			}
			return filepath.Join(in.dir, name)
		}))
	}
	return words, err
}

// make works in another process, because on Linux a child's peak memory starts from its parent's.
func (in *inputs) make(name string) error {
	path := filepath.Join(in.dir, name)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return once(nil, os.Args[0], "-target", *target, "-generate", strconv.Itoa(in.size), name, path)
}

func generateInput(name, path string, size int) error {
	if makers[name] == nil {
		return fmt.Errorf("there is no input named %q", name)
	}
	return makers[name](path, size)
}

func makeJob(dir string, splits int) error {
	return cmp.Or(os.Mkdir(dir, 0o700), largejob.WriteDir(dir, splits))
}

func makeDocument(path string, splits int) error {
	in := &inputs{filepath.Dir(path), splits}
	args, err := in.expand("convert $job -o $out.made.json")
	if err != nil {
		return err
	}
	return cmp.Or(once(nil, append([]string{splittool()}, args...)...), os.Rename(args[len(args)-1], path))
}

// makeDamaged cuts the last entry short, so that repair has all the other hosts to keep.
func makeDamaged(dir string, splits int) error {
	if err := makeJob(dir, splits); err != nil {
		return err
	}
	meta := filepath.Join(dir, format.MetaFile)
	info, err := os.Stat(meta)
	if err != nil {
		return err
	}
	return os.Truncate(meta, info.Size()-10)
}

func smallFile(table string, i int) string {
	return fmt.Sprintf("hdfs://nn1:8020/warehouse/%s/batch=%05d/part-%07d.txt", table, i/500, i)
}

// makeSmallFiles makes a job with a file for each split. The files are named after dir.
func makeSmallFiles(dir string, splits int) error {
	job, err := format.Create(dir)
	if err != nil {
		return err
	}
	defer job.Discard()
	// Hadoop sorts splits by size, so their paths come in no order.
	for rank, i := range rand.New(rand.NewPCG(1, 2)).Perm(splits) {
		split := format.NewFileSplit(smallFile(filepath.Base(dir), i), 0, int64(splits-rank), "dn001.example.net")
		if err := job.Write(split); err != nil {
			return err
		}
	}
	return job.Close()
}

func makeCombined(dir string, paths int) error {
	const length = 4096
	list := func(name string, item func(i int) format.Field) format.Field {
		f := format.Field{Name: name, Kind: format.List}
		for i := range paths {
			f.Fields = append(f.Fields, item(i))
		}
		return f
	}
	job, err := format.Create(dir)
	if err != nil {
		return err
	}
	err = job.Write(&format.Split{
		Class: "org.apache.hadoop.mapreduce.lib.input.CombineFileSplit",
		Fields: []format.Field{
			{Name: "total_length", Kind: format.Int, Int: int64(paths) * length},
			list("lengths", func(int) format.Field { return format.Field{Kind: format.Int, Int: length} }),
			list("paths", func(i int) format.Field {
				return format.Field{Kind: format.String, Text: smallFile("events", i)}
			}),
			list("starts", func(int) format.Field { return format.Field{Kind: format.Int} }),
		},
	})
	return cmp.Or(err, job.Close())
}

// makeStaging links each job to a copy of a real one.
func makeStaging(root string, jobs int) error {
	const mostLinks = 10_000 // to one file; file systems have a limit
	wordCount := os.DirFS(filepath.Join(*target, "../../testdata/corpus/wordcount"))
	for i := range jobs {
		original := fmt.Sprint(root, "-original-", i/mostLinks)
		if i%mostLinks == 0 {
			if err := os.CopyFS(original, wordCount); err != nil {
				return err
			}
		}
		dir := fmt.Sprintf("%s/user%d/.staging/job_1766620800000_%04d", root, i%20, i)
		err := os.MkdirAll(dir, 0o700)
		for _, name := range []string{format.SplitFile, format.MetaFile, "job.xml"} {
			err = cmp.Or(err, os.Link(filepath.Join(original, name), filepath.Join(dir, name)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// makeTree makes files of 1 KiB, 100 to a directory. They are holes, so they take no room.
func makeTree(root string, files int) error {
	for i := range files {
		dir := fmt.Sprintf("%s/day=%03d/hour=%02d", root, i/100/24, i/100%24)
		if i%100 == 0 {
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
		}
		f, err := os.Create(fmt.Sprintf("%s/part-%05d.txt", dir, i%100))
		if err != nil {
			return err
		}
		if err := cmp.Or(f.Truncate(1024), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// makeText writes lines of 20 to 140 bytes.
func makeText(path string, size int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	letters := strings.Repeat("order,2025-12-25,item,", 7) + "\n"
	random := rand.New(rand.NewPCG(1, 2))
	w := bufio.NewWriterSize(f, 1<<20)
	for size > 0 {
		length := min(20+random.IntN(121), size)
		_, _ = w.WriteString(letters[len(letters)-length:]) // Flush gives the error
		size -= length
	}
	return cmp.Or(w.Flush(), f.Close())
}

// makeCSV writes sound records of 7 fields, up to the first that reaches the size.
func makeCSV(path string, size int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	w := bufio.NewWriterSize(f, 1<<20)
	for id := 0; size > 0 && err == nil; id++ {
		var n int
		n, err = fmt.Fprintf(w, "%d,2026-12-15T08:04:00Z,customer-%04d,sku-%03d,%d,4.50,standard delivery\n",
			id, random.IntN(10000), random.IntN(1000), random.IntN(1300))
		size -= n
	}
	return cmp.Or(err, w.Flush(), f.Close())
}
