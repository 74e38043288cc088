package fit

import (
	"flag"
	"os"
	"testing"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and wins.
	os.Exit(m.Run())
}
