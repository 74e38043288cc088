// Package kueue holds the few facts about Kueue that Muster needs, without depending on its module.
package kueue

// QueueLabel puts a workload into a LocalQueue.
const QueueLabel = "kueue.x-k8s.io/queue-name"

var topologyAnnotations = []string{
	"kueue.x-k8s.io/podset-required-topology",
	"kueue.x-k8s.io/podset-preferred-topology",
	"kueue.x-k8s.io/podset-unconstrained-topology",
	"kueue.x-k8s.io/podset-slice-required-topology",
}

// Places says whether a pod's or a template's annotations ask Kueue to choose its topology domain.
func Places(annotations map[string]string) bool {
	for _, key := range topologyAnnotations {
		if _, found := annotations[key]; found {
			return true
		}
	}
	return false
}
