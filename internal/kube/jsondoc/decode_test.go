package jsondoc

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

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
