package cluster

import (
	"slices"
	"strings"
	"testing"
)

func siteOf(properties map[string]string) Site {
	return func(name string) string { return properties[name] }
}

func TestParse(t *testing.T) {
	for raw, want := range map[string]URL{
		"hdfs://nn1:8020/tmp/job_1_0001/":  {Scheme: "hdfs", Authority: "nn1:8020", Path: "/tmp/job_1_0001"},
		"HDFS://warehouse":                 {Scheme: "hdfs", Authority: "warehouse", Path: "/"},
		"hdfs:///tmp":                      {Scheme: "hdfs", Path: "/tmp"},
		"hdfs:/tmp":                        {Scheme: "hdfs", Path: "/tmp"},
		"hdfs://nn1/a b/100%/x%20y#z?w=1":  {Scheme: "hdfs", Authority: "nn1", Path: "/a b/100%/x%20y#z?w=1"},
		"webhdfs://etl:secret@[::1]:9870/": {Scheme: "webhdfs", Authority: "[::1]:9870", Path: "/"},
		"webhdfs://nn1/why?/a?user.name=etl": {
			Scheme: "webhdfs", Authority: "nn1", Path: "/why?/a", user: "etl",
		},
		"swebhdfs://nn1?offset=0&delegation=abc": {Scheme: "swebhdfs", Authority: "nn1", Path: "/", token: "abc"},
	} {
		if got, err := Parse(raw); got != want || err != nil {
			t.Errorf("Parse(%q) = %+v, %v; want %+v", raw, got, err, want)
		}
	}
}

func TestAMalformedQueryShowsNoToken(t *testing.T) {
	_, err := Parse("webhdfs://nn1/a?delegation=SECRET%zz")
	wantError(t, err, "malformed")
}

func TestNameNodes(t *testing.T) {
	site := siteOf(map[string]string{
		"fs.defaultFS":                          "hdfs://warehouse",
		"dfs.nameservices":                      "warehouse, logs",
		"dfs.ha.namenodes.warehouse":            "b,a",
		"dfs.namenode.rpc-address.warehouse.a":  "nn1:9000",
		"dfs.namenode.rpc-address.warehouse.b":  "nn2:9000",
		"dfs.namenode.http-address.warehouse.a": "nn1:50070",
		"dfs.namenode.http-address.warehouse.b": "nn2:50070",
		"dfs.namenode.rpc-address.logs":         "nn3",
	})
	resolve := func(raw string) ([]string, error) {
		u, err := Parse(raw)
		if err != nil {
			t.Fatal(err)
		}
		if u, err = u.qualify(site); err != nil {
			return nil, err
		}
		return site.nameNodes(u)
	}
	for raw, want := range map[string]string{
		"hdfs:///a":                  "nn2:9000 nn1:9000",
		"webhdfs://warehouse/a":      "nn2:50070 nn1:50070",
		"hdfs://warehouse:8020/a":    "nn2:9000 nn1:9000",
		"webhdfs://warehouse:9870/a": "nn2:50070 nn1:50070",
		"hdfs://logs:9000/a":         "logs:9000",
		"hdfs://logs/a":              "nn3:8020",
		"hdfs://nn4:1/a":             "nn4:1",
		"webhdfs://[::1]/a":          "[::1]:9870",
		"swebhdfs://nn4/a":           "nn4:9871",
	} {
		if got, err := resolve(raw); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, %v; want %s", raw, got, err, want)
		}
	}
	_, err := resolve("swebhdfs://warehouse/a")
	wantError(t, err, "has no dfs.namenode.https-address.warehouse.*")
	_, err = resolve("hdfs://warehouse:9000/a")
	wantError(t, err, "is a logical (HA) namenode", "Leave out the port")
	_, err = resolve("webhdfs:///a")
	wantError(t, err, "fs.defaultFS is not set to a webhdfs:// URL")
}
