package jsondoc

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	m.Run()
}

func TestOnlyAQuantityIsRefusedForItsExponent(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"containers":[{"resources":{"limits":{"cpu":"1e-2000000000"}}}]}`: "limits.cpu",
		`{"containers":[{"resources":{"requests":{"cpu":1E99999999}}}]}`:    "requests.cpu",
		`{"volumes":[{"emptyDir":{"sizeLimit":"1e+9999"}}]}`:                "emptyDir.sizeLimit",
		`{"containers":[{"resources":{"limits":{"memory":"129e6"}}}]}`:      "",
		`{"containers":[{"env":[{"name":"COMMIT","value":"12e34567"}]}]}`:   "",
	} {
		err := Decode([]byte(manifest), &corev1.PodSpec{})
		if (err != nil) != (want != "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
	}
}

func TestAHugeExponentIsFoundAtAnyOffset(t *testing.T) {
	huge := regexp.MustCompile(`(^|[^a-zA-Z\d])\d*[eE][+-]*\d{4,}($|[^a-zA-Z\d-])`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([eE+x".-]{1,3}\d{0,6}){0,6}`).Draw(t, "text")
		if got, want := HasHugeExponent([]byte(text)), huge.MatchString(text); got != want {
			t.Errorf("got %t, want %t", got, want)
		}
	})
}
