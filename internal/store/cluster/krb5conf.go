package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
)

// kerberosConfig gives the Kerberos library the settings that it needs to get a service's ticket.
// The library's own reader of krb5.conf fails on many valid files.
func kerberosConfig(p *profile) (*config.Config, error) {
	conf, defaults := config.New(), p.block("libdefaults")
	settings := &conf.LibDefaults
	settings.DefaultRealm = firstWord(defaults.first("default_realm"))
	settings.Canonicalize = isOn(defaults.first("canonicalize"))
	settings.DNSLookupKDC = isOn(cmp.Or(defaults.first("dns_lookup_kdc"), defaults.first("dns_fallback"), "true"))
	if limit, err := strconv.Atoi(firstWord(defaults.first("udp_preference_limit"))); err == nil {
		settings.UDPPreferenceLimit = max(limit, 1) // to the library, 1 means TCP only
	}
	skew := firstWord(defaults.first("clockskew"))
	for _, unit := range []string{"", "s"} {
		if duration, err := time.ParseDuration(skew + unit); err == nil {
			settings.Clockskew = duration
		}
	}

	ciphers := cmp.Or(defaults.first("default_tgs_enctypes"), defaults.first("permitted_enctypes"), "DEFAULT")
	settings.DefaultTGSEnctypeIDs = parseCiphers(ciphers)
	if len(settings.DefaultTGSEnctypeIDs) == 0 {
		return nil, fmt.Errorf("it allows only the ciphers %q, and splittool needs one of aes, des3 and rc4", ciphers)
	}

	for name, realm := range p.block("realms").blocks {
		conf.Realms = append(conf.Realms, config.Realm{Realm: name, KDC: kdcAddresses(realm.values["kdc"])})
	}
	domains := p.block("domain_realm")
	for domain := range domains.values {
		realm := firstWord(domains.first(domain))
		conf.DomainRealm[strings.ToLower(domain)] = realm
		// "example.com" covers the hosts in it too, unless ".example.com" says otherwise.
		if domains.first("."+domain) == "" {
			conf.DomainRealm["."+strings.ToLower(domain)] = realm
		}
	}
	return conf, nil
}

// firstWord drops a comment that follows a value.
func firstWord(value string) string {
	if end := strings.IndexAny(value, " \t#;"); end >= 0 {
		return value[:end]
	}
	return value
}

func isOn(value string) bool {
	return slices.Contains([]string{"y", "yes", "true", "t", "1", "on"}, strings.ToLower(firstWord(value)))
}

func kdcAddresses(values []string) []string {
	var addresses []string
	for _, value := range values {
		address := firstWord(value)
		if strings.Contains(address, "://") {
			continue // a proxy over HTTPS, which the library cannot use
		}
		addresses = append(addresses, withPort(address, "88"))
	}
	return addresses
}

// parseCiphers reads a list of ciphers and families, such as "DEFAULT -rc4" or "aes256-cts,rc4".
// It leaves out those that the library does not have.
func parseCiphers(list string) []int32 {
	var ciphers []int32
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(list, ",", " "))) {
		for _, cipher := range cipherFamily(strings.TrimLeft(word, "+-")) {
			if word[0] == '-' {
				ciphers = slices.DeleteFunc(ciphers, func(c int32) bool { return c == cipher })
			} else if !slices.Contains(ciphers, cipher) {
				ciphers = append(ciphers, cipher)
			}
		}
	}
	return ciphers
}

func cipherFamily(name string) []int32 {
	switch name {
	case "default":
		return slices.Concat(cipherFamily("aes"), cipherFamily("des3"), cipherFamily("rc4"))
	case "aes":
		return []int32{
			etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
			etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128,
		}
	case "des3", "des3-cbc-sha1", "des3-hmac-sha1": // the library gives MIT's names to other ciphers
		return []int32{etypeID.DES3_CBC_SHA1_KD}
	case "rc4":
		return []int32{etypeID.RC4_HMAC}
	}
	if cipher := etypeID.EtypeSupported(name); cipher != 0 {
		return []int32{cipher}
	}
	return nil
}
