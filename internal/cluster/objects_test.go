package cluster

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

func TestTheServerReadsNoSecretOrConfigMap(t *testing.T) {
	client := fake.NewClientset()
	found := newFinder(client.CoreV1()).Find("lab", []podspec.Reference{{Kind: podspec.Secret, Name: "a"}, {Kind: podspec.ConfigMap, Name: "a"}})
	if len(found) > 0 || len(client.Actions()) > 0 {
		t.Errorf("found %v through %v", found, client.Actions())
	}
}

func TestOnlyPresenceIsRemembered(t *testing.T) {
	client, account := fake.NewClientset(), podspec.Reference{Kind: podspec.ServiceAccount, Name: "a"}
	f := newFinder(client.CoreV1())
	missing := func() bool { return f.Find("lab", []podspec.Reference{account})[account].Missing }
	if !missing() {
		t.Fatal("it is not missing at first")
	}
	if err := client.Tracker().Add(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "lab", Name: "a"}}); err != nil {
		t.Fatal(err)
	}
	if second, third := missing(), missing(); second || third || len(client.Actions()) != 2 {
		t.Errorf("once created, missing is %t and %t, after %d requests", second, third, len(client.Actions()))
	}
}
