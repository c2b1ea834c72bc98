package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jcmturner/gokrb5/v8/config"
)

// The numbers of the ciphers, from RFC 3961, 3962, 4757 and 8009.
const des3, aes128, aes256, aes128sha2, aes256sha2, rc4 = 16, 17, 18, 19, 20, 23

func loadKerberosConfig(names ...string) (*config.Config, error) {
	settings, err := readProfile(strings.Join(names, string(filepath.ListSeparator)))
	if err != nil {
		return nil, err
	}
	return kerberosConfig(settings)
}

// writeFiles makes files in a new directory, for which DIR stands in their text.
func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, "DIR", dir)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func wantKDCs(t *testing.T, names []string, want ...string) *config.Config {
	t.Helper()
	conf, err := loadKerberosConfig(names...)
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(conf.Realms, func(r config.Realm) bool { return r.Realm == "EXAMPLE.NET" })
	if i < 0 || !slices.Equal(conf.Realms[i].KDC, want) {
		t.Errorf("%s: the realms are %+v, want KDCs %q", names, conf.Realms, want)
	}
	return conf
}

func TestFormsOfKrb5Conf(t *testing.T) {
	all := []int32{aes256, aes128, aes256sha2, aes128sha2, des3, rc4}
	for names, ciphers := range map[string][]int32{
		"auth-to-local-names.conf":                     all,
		"block-in-libdefaults.conf":                    all,
		"enctypes-commas.conf":                         {aes256, aes128},
		"enctypes-families.conf":                       {aes256, aes128, aes256sha2, aes128sha2},
		"on-off.conf":                                  all,
		"list/first.conf absent.conf list/second.conf": all,
	} {
		t.Run(names, func(t *testing.T) {
			t.Chdir("testdata/krb5")
			got := wantKDCs(t, strings.Fields(names), "kdc1.example.net:88").LibDefaults
			if got.DefaultRealm != "EXAMPLE.NET" || !slices.Equal(got.DefaultTGSEnctypeIDs, ciphers) {
				t.Errorf("realm %s, ciphers %v; want ciphers %v", got.DefaultRealm, got.DefaultTGSEnctypeIDs, ciphers)
			}
		})
	}
}

func realmWith(kdc string) string { return "[realms]\nEXAMPLE.NET = {\n kdc = " + kdc + "\n}\n" }

func TestIncludes(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"krb5.conf": "include DIR/one\n[libdefaults]\nincludedir DIR/d/\n dns_lookup_kdc = off\n" + realmWith("d"),
		"one":       "\ufeff" + strings.ReplaceAll(realmWith("a:750"), "\n", "\r\n"),
		"d/1.conf":  realmWith("b"),
		"d/2_plain": realmWith("[::1]"),

		"d/1.conf.rpmsave": realmWith("backup"),
		"d/.hidden.conf":   realmWith("hidden"),
	})
	conf := wantKDCs(t, []string{dir + "/krb5.conf"}, "a:750", "b:88", "[::1]:88", "d:88")
	if conf.LibDefaults.DNSLookupKDC {
		t.Error("the section did not go on after includedir")
	}
}

func TestEarlierFileWins(t *testing.T) {
	t.Chdir(writeFiles(t, map[string]string{
		"first":  "[libdefaults]\ndefault_realm = FIRST\n" + realmWith("a"),
		"second": "[libdefaults]\ndefault_realm = SECOND\n" + realmWith("b"),
		"final":  "[realms]\nEXAMPLE.NET = {\n kdc = c\n}*\n",
	}))
	if got := wantKDCs(t, []string{"first", "second"}, "a:88", "b:88").LibDefaults.DefaultRealm; got != "FIRST" {
		t.Errorf("the default realm is %s", got)
	}
	wantKDCs(t, []string{"final", "second"}, "c:88")
}

func TestCipherLists(t *testing.T) {
	for list, want := range map[string][]int32{
		"DEFAULT -rc4 -des3 -aes128-cts":       {aes256, aes256sha2, aes128sha2},
		"arcfour-hmac-md5, AES128-CTS +rc4":    {rc4, aes128},
		"camellia aes256-sha2 des3-cbc-sha1 -": {aes256sha2, des3},
	} {
		if got := parseCiphers(list); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", list, got, want)
		}
	}
}

func TestUnusableKrb5Conf(t *testing.T) {
	for text, want := range map[string]string{
		"[libdefaults\n":                               `krb5.conf, line 1: expected "]"`,
		"[libdefaults]\nrdns\n":                        "krb5.conf, line 2: expected NAME = VALUE",
		"[realms]\n}\n":                                `line 2: "}" closes nothing`,
		"[realms]\nA = {\n[libdefaults]\n":             `line 3: expected "}"`,
		"include DIR/krb5.conf\n":                      "nested more than 16 deep",
		"[libdefaults]\npermitted_enctypes = camellia": `only the ciphers "camellia"`,
	} {

		_, err := loadKerberosConfig(writeFiles(t, map[string]string{"krb5.conf": text}) + "/krb5.conf")
		wantError(t, err, want)
	}
}

func TestPanicInALibraryIsAnError(t *testing.T) {
	fsys := mount(t.Context(), t, "webhdfs://"+listen(t, nil), nil, patient)
	_, err := ask(fsys, func(nameNode) (int, error) { panic("index out of range") })
	wantError(t, err, "library failed", "index out of range", "hdfs dfs -get")
}
