package gang_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/gang"
)

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and so overrides this.
	os.Exit(m.Run())
}

func cpu(amount string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
}

func TestSize(t *testing.T) {
	leader := gang.PodSet{Role: "leader", Pods: 1, Leads: true, Requests: cpu("1")}
	workers := gang.PodSet{Role: "worker", Pods: 4, Requests: cpu("10")}
	servers := gang.PodSet{Role: "server", Pods: 2, Requests: cpu("100")}
	urgent := gang.PodSet{Role: "server", Pods: 2, Requests: cpu("100"), PriorityClass: "high", Priority: 5}
	for name, test := range map[string]struct {
		shares []gang.PodSet
		limit  int64
		want   gang.Spec
	}{
		"the whole gang": {
			[]gang.PodSet{leader, workers},
			0,
			gang.Spec{Min: 5, Roles: map[string]int32{"leader": 1, "worker": 4}, Resources: cpu("41")},
		},
		"equal priorities count in order": {
			[]gang.PodSet{leader, workers, servers},
			3,
			gang.Spec{Min: 3, Roles: map[string]int32{"leader": 1, "worker": 2, "server": 0}, Resources: cpu("21")},
		},
		"the leader counts before a higher priority": {
			[]gang.PodSet{leader, workers, urgent},
			2,
			gang.Spec{Min: 2, Roles: map[string]int32{"leader": 1, "worker": 0, "server": 1}, Resources: cpu("101"), PriorityClass: "high"},
		},
		"a gang that counts on nobody": {
			[]gang.PodSet{{Role: "launcher", Leads: true, Requests: cpu("1")}},
			0,
			gang.Spec{Min: 1, Roles: map[string]int32{"launcher": 0}, Resources: corev1.ResourceList{}},
		},
		"more pods than a PodGroup can count": {
			[]gang.PodSet{{Role: "worker", Pods: 1 << 40, Requests: cpu("1T")}},
			0,
			gang.Spec{Min: math.MaxInt32, Roles: map[string]int32{"worker": math.MaxInt32}, Resources: cpu("2147483647T")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, gang.Size(test.shares, test.limit)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// A spec that read back differently would be written again on every pass.
func TestStoredSpecEqualsTheOneItWasMadeFrom(t *testing.T) {
	share := rapid.Custom(func(t *rapid.T) gang.PodSet {
		amount := fmt.Sprint(rapid.SampledFrom([]string{"0", "1", "0.5", "125", "1000", "1024", "15625"}).Draw(t, "amount"),
			rapid.SampledFrom([]string{"", "m", "k", "Ki", "Mi", "G", "Gi", "e3"}).Draw(t, "unit"))
		return gang.PodSet{Role: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "role"), Pods: rapid.Int64Range(0, 1000).Draw(t, "pods"), Requests: cpu(amount)}
	})
	rapid.Check(t, func(t *rapid.T) {
		spec := gang.Size(rapid.SliceOfN(share, 0, 3).Draw(t, "shares"), rapid.Int64Range(0, 2000).Draw(t, "limit"))
		for _, backend := range gang.Backends() {
			written := string(backend.EncodeSpec(spec))
			read, err := backend.ReadPodGroup(podGroup("spec", written))
			if again := string(backend.EncodeSpec(read)); err != nil || again != written {
				t.Fatalf("%s wrote %s, and read %s: %v", backend.Name(), written, again, err)
			}
		}
	})
}
