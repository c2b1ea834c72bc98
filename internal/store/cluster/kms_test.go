package cluster

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strings"
	"testing"
)

func unhex(s string) []byte {
	b, _ := hex.DecodeString(s)
	return b
}

func testEncryption() *encryption {
	return &encryption{suite: "AES_CTR_NOPADDING", keyName: "orders", iv: unhex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff")}
}

// The numbers are those of CTR-AES256 in NIST SP 800-38A, F.5.5.
func TestDecryptWithA256BitKeyFromAnyOffset(t *testing.T) {
	key := unhex("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4")
	plain := unhex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51")
	stored := unhex("601ec313775789a5b7a7f504bbf3d228f443e3ca4d62b59aca84e990cacaf5c5")
	address := serve(t, answer(200, `{"material":"`+base64.RawURLEncoding.EncodeToString(key)+`"}`))
	keys := keyServerFor(dialer{t.Context(), patient}, identity{user: "etl"})
	if keys.transport.Proxy != nil {
		t.Error("the key server is called through a proxy")
	}
	for offset := range stored {
		rest := io.NopCloser(bytes.NewReader(stored[offset:]))
		r, err := keys.decrypt("kms://http@"+address+"/kms", testEncryption(), rest, int64(offset))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(r); !bytes.Equal(got, plain[offset:]) {
			t.Errorf("from %d: got %x", offset, got)
		}
	}
}

func TestKeyCannotBeFetched(t *testing.T) {
	refusing := serve(t, exception(403, "AuthorizationException", "User:etl not allowed to do 'DECRYPT_EEK'"))
	for provider, want := range map[string]string{
		"kms://http@" + refusing + "/kms":       "not allowed to do 'DECRYPT_EEK'",
		"kms://http@" + listen(t, nil) + "/kms": "connection refused",
		"jceks://file/etc/keys":                 "not a kms:// address",
	} {
		keys := keyServerFor(dialer{t.Context(), patient}, identity{user: "etl"})
		_, err := keys.decrypt(provider, testEncryption(), io.NopCloser(strings.NewReader("")), 0)
		wantError(t, err, "its key orders cannot be fetched", want)
	}
}

func keyServerFor(d dialer, as identity) *keyServer { return &keyServer{d, as, d.newTransport()} }
