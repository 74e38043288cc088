package explain

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
)

func TestParseTarget(t *testing.T) {
	for _, args := range [][]string{{"job/a"}, {"job", "a"}} {
		if kind, name, err := parseTarget(args); kind != "job" || name != "a" || err != nil {
			t.Errorf("%q gave %q, %q, %v", args, kind, name, err)
		}
	}
	for _, args := range [][]string{nil, {"a"}, {"job/"}, {"/a"}, {"job/a/b"}, {"job/a", "job/b"}, {"job", "a", "b"}} {
		if _, _, err := parseTarget(args); err == nil {
			t.Errorf("%q was taken", args)
		}
	}
}

func TestEmptyKubeconfigNamesNoCluster(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	flags := genericclioptions.NewConfigFlags(true)
	*flags.KubeConfig = filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(*flags.KubeConfig, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if reader, err := cluster.Connect(flags, admission.Builtin()); !errors.Is(err, cluster.ErrNoKubeconfig) {
		t.Errorf("got %v, %v", reader, err)
	}
}
