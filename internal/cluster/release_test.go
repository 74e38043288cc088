package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"
)

func TestMinorVersion(t *testing.T) {
	for answer, want := range map[string]uint{
		`{"major": "1", "minor": "32"}`:                         32,
		`{"major": "1", "minor": "31+"}`:                        31,
		`{"major": "1", "minor": "36", "emulationMinor": "34"}`: 34,
		`{"major": "", "minor": ""}`:                            0,
		`<html>`:                                                0,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
		t.Cleanup(server.Close)
		c, err := connect(&rest.Config{Host: server.URL}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, known := c.MinorVersion(); got != want || known != (want > 0) {
			t.Errorf("%s: got %d, known: %t", answer, got, known)
		}
	}
}
