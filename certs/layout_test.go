package certs

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Released versions stored this layout, so its keys and encodings are spelled out, and must never change.
func TestAStoredSecretOpensWhole(t *testing.T) {
	now := time.Now()
	current, outgoing := must(newAuthority(now, time.Hour)), must(newAuthority(now, time.Hour))
	stored := map[string][]byte{
		"ca.crt":       encodeCerts(current.cert),
		"ca.key":       must(current.keyPEM()),
		"previous.crt": encodeCerts(outgoing.cert),
		"previous.key": must(outgoing.keyPEM()),
		"published":    []byte("2026-01-02T03:04:05.000000006Z"),
	}
	if diff := cmp.Diff(stored, must(parseTrust(stored).encode())); diff != "" {
		t.Error(diff)
	}
	for key, header := range map[string]string{"ca.crt": "-----BEGIN CERTIFICATE-----", "ca.key": "-----BEGIN EC PRIVATE KEY-----"} {
		if got := string(stored[key][:len(header)]); got != header {
			t.Errorf("%s starts with %q, want %q", key, got, header)
		}
	}
}
