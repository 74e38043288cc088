package cluster

import (
	"os"
	"testing"
)

// fullEnv is set by "make test-full".
const fullEnv = "MUSTER_TEST_FULL"

// Full says whether to run what does not fit CI's time too.
func Full() bool {
	return os.Getenv(fullEnv) != ""
}

// FullOnly skips a test that does not fit CI's time, unless all are asked for.
func FullOnly(t testing.TB) {
	t.Helper()
	if !Full() {
		t.Skipf("runs in \"make test-full\", or with %s=1", fullEnv)
	}
}
