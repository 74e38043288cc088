package reconciler

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	metadatafake "k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"
)

func TestOnlyAPodThatLeavesItsNodeFreesRoom(t *testing.T) {
	pod := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "2"}}
	events := watch.NewFakeWithChanSize(4, false)
	events.Add(pod)
	events.Modify(pod)
	events.Delete(pod)
	events.Error(&metav1.Status{Code: 410})
	api := metadatafake.NewSimpleMetadataClient(runtime.NewScheme())
	api.PrependReactor("list", "pods", func(clienttesting.Action) (bool, runtime.Object, error) {
		return true, &metav1.List{ListMeta: metav1.ListMeta{ResourceVersion: "1"}}, nil
	})
	api.PrependWatchReactor("pods", clienttesting.DefaultWatchReactor(events, nil))

	freed := 0
	if err := (clients{metadata: api}).watchPodsEnd(t.Context(), "", func() { freed++ }); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "calls, with one for the time before the watch", 2, freed)
}
