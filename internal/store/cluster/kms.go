package cluster

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/tls"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"splittool/internal/store/backend"
)

// An encryption is what the name node knows of the key of a file in an encryption zone.
type encryption struct {
	suite, keyName, keyVersion string
	wrappedKey, iv             []byte

	cipher cipher.Block // set by the first read
}

// A keyServer asks Hadoop's KMS for the keys of files.
type keyServer struct {
	dialer
	as        identity
	transport *http.Transport
}

// decrypt returns the clear text of stored, which starts at offset in its file.
func (k *keyServer) decrypt(provider string, e *encryption, stored io.ReadCloser, offset int64) (io.ReadCloser, error) {
	if e.suite != "AES_CTR_NOPADDING" || len(e.iv) != aes.BlockSize {
		return nil, &backend.Failure{Cause: "the file is encrypted with a cipher other than AES", Remedy: useWebHDFS}
	}
	if e.cipher == nil {
		block, err := k.fetchCipher(provider, e)
		if err != nil {
			cause := fmt.Sprintf("the file is encrypted, and its key %s cannot be fetched: %v", e.keyName, err)
			return nil, &backend.Failure{Cause: cause,
				Remedy: "Check that the key server runs and lets this user decrypt the key."}
		}
		e.cipher = block
	}
	// The counter is the IV plus the number of the AES block, as one 128-bit number.
	low, carry := bits.Add64(binary.BigEndian.Uint64(e.iv[8:]), uint64(offset/aes.BlockSize), 0)
	counter := binary.BigEndian.AppendUint64(nil, binary.BigEndian.Uint64(e.iv)+carry)
	stream := cipher.NewCTR(e.cipher, binary.BigEndian.AppendUint64(counter, low))
	skipped := make([]byte, offset%aes.BlockSize)
	stream.XORKeyStream(skipped, skipped)
	return struct {
		io.Reader
		io.Closer
	}{cipher.StreamReader{S: stream, R: stored}, stored}, nil
}

// fetchCipher tries each host of a provider such as "kms://https@kms1;kms2:9600/kms".
func (k *keyServer) fetchCipher(provider string, e *encryption) (cipher.Block, error) {
	parts := regexp.MustCompile(`^kms://(https?)@([^:/]+)(:\d+)?(/.*)?$`).FindStringSubmatch(provider)
	if parts == nil {
		return nil, fmt.Errorf("the key provider is %q, which is not a kms:// address", provider)
	}
	var causes []string
	for host := range strings.SplitSeq(parts[2], ";") {
		server := url.URL{Scheme: parts[1], Host: host + parts[3], Path: parts[4]}
		key, err := k.fetchKey(server, e)
		if err == nil {
			return aes.NewCipher(key)
		}
		causes = append(causes, fmt.Sprintf("key server %s: %v", server.Host, err))
	}
	return nil, errors.New(strings.Join(causes, "; "))
}

func (k *keyServer) fetchKey(target url.URL, e *encryption) ([]byte, error) {
	target.Path = strings.TrimSuffix(target.Path, "/") + "/v1/keyversion/" + e.keyVersion + "/_eek"
	target.RawQuery = escapeQuery(url.Values{"eek_op": {"decrypt"}}, k.as)
	body, err := json.Marshal(map[string]any{"name": e.keyName, "iv": e.iv, "material": e.wrappedKey})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(k.ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if f, ok := errors.AsType[*backend.Failure](k.as.negotiate(req)); ok {
		return nil, errors.New(f.Cause)
	}
	resp, err := k.transport.RoundTrip(req)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("untrusted certificate (see SSL_CERT_FILE): %w", untrusted.Err)
	} else if err != nil {
		return nil, errors.New(k.explain(err, "").Cause)
	}
	defer discard(resp)

	var answer struct {
		Material        string `json:"material"`
		RemoteException remoteException
	}
	_ = json.UnmarshalRead(io.LimitReader(resp.Body, 1<<20), &answer) // other bodies are judged by status
	switch {
	case answer.RemoteException.Message != "":
		return nil, errors.New(answer.RemoteException.Message)
	case answer.Material == "":
		return nil, fmt.Errorf("answered with %s and no key", statusLine(resp))
	}
	// Hadoop writes base64 for URLs. Other key servers write the standard kind.
	return base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(answer.Material))
}
